vim.filetype.add({ filename = { Kustomization = 'yaml' } })
