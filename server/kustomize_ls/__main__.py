from kustomize_ls.cli import main

raise SystemExit(main())
