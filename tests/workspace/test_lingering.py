from kustomize_engine.evaluate.layers import layer_of
from kustomize_engine.model.options import Options

FILES = {
    "kustomization.yaml": "resources: [middle]\n",
    "middle/kustomization.yaml": "resources: [../base]\n",
    "base/kustomization.yaml": "helmCharts: []\nconfigMapGenerator: [{name: a}]\n",
}


def test_typing_a_namespace_does_not_pile_up_the_layers_of_charts(sample):
    project = sample(FILES, options=Options(enable_helm=True))

    def layers_after_typing(numbers):
        for number in numbers:
            project.write("kustomization.yaml", f"resources: [middle]\nnamespace: n{number}\n")
            project.build()
        return sum(key[0] is layer_of.__wrapped__ for key, _ in project.workspace.fresh_values())

    assert layers_after_typing(range(10)) == layers_after_typing(range(10, 40))
