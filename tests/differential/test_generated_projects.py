"""A quick run of the comparison. `python -m tests.differential` is the long one."""

from hypothesis import HealthCheck, Phase, given, settings

from tests.differential.comparison import as_text, check_origins, our_build, outputs, write_files
from tests.differential.projects import projects

quick = settings(
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@settings(quick, max_examples=40)
@given(files=projects())
def test_agrees_with_kustomize(kustomize, files):
    ours, theirs = outputs(kustomize, files)
    assert ours == theirs, as_text(files)


@settings(quick, max_examples=100)
@given(files=projects())
def test_every_value_and_error_points_at_real_text(tmp_path_factory, files):
    root = tmp_path_factory.mktemp("project")
    write_files(root, files)
    check_origins(our_build(root / "top"))
