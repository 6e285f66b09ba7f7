import json
import subprocess

import pytest

from kustomize_engine.project.gitops.application_sets import go_templates
from kustomize_engine.project.gitops.application_sets.parameters import Row
from kustomize_engine.project.gitops.application_sets.templates import Dialect, Filler
from kustomize_engine.project.gitops.go_templates.sandbox import InvalidTemplateError
from kustomize_engine.project.gitops.go_templates.values import StringMap
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.yaml.nodes import string

PARAMETERS = {
    "env": "Prod_EU",
    "count": 3.0,
    "large": 1e6,
    "half": 0.5,
    "enabled": True,
    "blank": "",
    "path": {"path": "apps/web/eu", "segments": ["apps", "web", "eu"]},
    "apps": [{"name": "b", "tier": "x"}, {"name": "a"}],
    "labels": {"z": "1", "a/b": "two words"},
}
TEMPLATES = r"""
{{.env}}/{{ $.count }}/{{ .enabled }}/{{ .large }}/{{ .half }}
{{ index .path.segments 1 }} {{ index .labels "a/b" }} {{ len .apps }}
{{ .path.segments }} {{ .labels }}
{{ if .enabled }}a{{ else }}b{{ end }}{{ if .blank }}c{{ else if eq .env "x" "Prod_EU" }}d{{ end }}
{{ if and .enabled (not .blank) (ne .env "a") }}yes{{ end }} {{ or .blank .absent "last" }}
{{ range $i, $app := .apps }}{{ $i }}={{ $app.name }}{{ with .tier }}:{{ . }}{{ end }},{{ end }}
{{ range $key, $value := .labels }}{{ $key }}={{ $value | quote }} {{ end }}
{{ range .apps }}{{ if eq .name "b" }}{{ continue }}{{ end }}{{ .name }}{{ $.env }}{{ end }}
{{ $name := .env | lower }}{{ $name = printf "%s-%v" $name .count }}{{ $name }}
a  {{- .count -}}  b{{/* note */}} {{`{{kept}}`}} {{ "{{" }}x{{ "}}" }}
{{ .env | replace "_" "}}" | lower }} {{ .env | upper | trunc 4 }} {{ trunc -2 .env }}
{{ .absent | default "x" }} {{ default "y" .blank }} {{ coalesce .blank .env }} {{ empty .apps }}
{{ ternary "a" "b" .enabled }} {{ dig "path" "path" "no" . }} {{ dig "path" "x" "no" . }}
{{ hasKey . "env" }} {{ get .labels "z" }} {{ keys .labels | sortAlpha | join "," }}
{{ base .path.path }} {{ dir .path.path }} {{ ext "a.yaml" }} {{ clean "a/../b/" }}
{{ splitList "/" .path.path | last }} {{ (split "/" .path.path)._1 }} {{ rest .path.segments }}
{{ slice .path.segments 1 | join "-" }} {{ first .path.segments }} {{ has "web" .path.segments }}
{{ trimPrefix "apps/" .path.path | trimSuffix "/eu" }} {{ trimAll "-" "-a-" }}
{{ substr 1 3 .env }}
{{ contains "EU" .env }} {{ hasPrefix "P" .env }} {{ hasSuffix "x" .env }} {{ title "ab cd" }}
{{ regexReplaceAll "[^a-z]+(.)" .env "-${1}" }} {{ regexMatch "^P.*U$" .env }}
{{ regexFind "[A-Z]{2}" .env }}
{{ kebabcase "FirstName" }} {{ snakecase "FirstName" }} {{ camelcase "first_name" }}
{{ sha256sum .env | trunc 8 }} {{ b64enc .env }} {{ b64dec "YQ==" }} {{ .env | squote }}
{{ toJson .apps }} {{ toJson .count }} {{ (fromJson "{\"a\":[1]}").a }} {{ toString .count }}
{{ toYaml .apps | nindent 2 }}{{ toYaml .labels | indent 1 }} {{ toYaml .count }} {{ toYaml .env }}
{{ (fromYaml "a: [1, b]").a }} {{ fromYamlArray "[a, true]" }}
{{ add .count 1 }} {{ sub 5 2 }} {{ mul 2 3 }} {{ int .count }} {{ atoi "7" }}
{{ gt (int .count) 2 }}
{{ $d := dict "a" 1 }}{{ $_ := set $d "b" 2 }}{{ merge $d (dict "a" 3 "c" 4) | toJson }}
{{ list 1 "a" 1 | uniq }} {{ concat .path.segments (list "x") }} {{ without .path.segments "eu" }}
{{ semverCompare ">=1.30" "1.31.2" }} {{ printf "%03d|%-4s|%q" 7 "a" .env }} {{ print "a" 1 2 }}
{{ range until 3 }}{{ . }}{{ end }} {{ kindIs "map" .labels }} {{ cat "a" .count }}
{{ repeat 2 "ab" }} {{ (semver "1.2.3-a").Minor }} {{ (semver "1.2.3-a").Prerelease }}
{{ regexFindAll "a*" "baaéa" -1 }} {{ regexFindAll "[a-z]" .env 2 }} {{ regexFind "x" .env }}
{{ regexSplit "_" "_a_b_" -1 | toJson }} {{ regexSplit "x*" "axéb" -1 | toJson }}
{{ regexSplit "/" .path.path 2 }} {{ regexSplit "/" "" -1 | toJson }}
{{ regexReplaceAll "(?P<n>a)(x)?" "ab" "$n$2$1x$$${1}$9$" }} {{ regexReplaceAll "a*" "baac" "-" }}
{{ regexReplaceAllLiteral "a" "ab" "$1" }} {{ mustRegexMatch "(?i)prod" .env }}
""".strip().split("\n")


def filled(text, parameters=PARAMETERS, **row):
    filler = Filler(Row(parameters, **row), Dialect(is_go=True))
    return filler.text(string(text, start_of("set.yaml"))), filler.problems


def test_templates_give_what_helm_gives(helm, tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("apiVersion: v2\nname: t\nversion: 1.0.0\n")
    (tmp_path / "values.yaml").write_text(json.dumps(PARAMETERS))
    definitions = [
        f'{{{{ define "t{at}" }}}}{text}{{{{ end }}}}' for at, text in enumerate(TEMPLATES)
    ]
    calls = " ".join(f'(include "t{at}" $values)' for at in range(len(TEMPLATES)))
    (tmp_path / "templates/_t.tpl").write_text("\n".join(definitions))
    (tmp_path / "templates/all.yaml").write_text(
        f"{{{{ $values := toJson .Values | fromJson }}}}\nall: {{{{ list {calls} | toJson }}}}\n"
    )
    real = subprocess.run([helm, "template", tmp_path], capture_output=True, text=True, check=True)
    expected = json.loads(real.stdout.partition("all: ")[2])
    assert [filled(text)[0] for text in TEMPLATES] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ toJson .strings }} {{ toYaml .strings }}", '{"a":"b"} a: b'),
        ("{{ normalize .env }}", "prod-eu"),
        ('{{ slugify "feat/Add.a_thing" }}', "feat-add-a-thing"),
        (
            '{{ slugify 10 "feat/adding-it" }} {{ slugify 10 false "feat/adding-it" }}',
            "feat feat-addin",
        ),
        ('{{ index .strings "absent" }}|{{ .absent }}', "|<no value>"),
    ],
)
def test_what_only_argo_cd_has(text, expected):
    assert filled(text, PARAMETERS | {"strings": StringMap(a="b")})[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        "{{ now }}",
        "{{ genPrivateKey `rsa` }}",
        "{{ range 100000000 }}{{ end }}",
        "{{ until 100000000 }}",
        "{{ repeat 100000000 .env }}",
        '{{ printf "%999999999d" 1 }}',
        '{{ $a := "ab" }}{{ range 60 }}{{ $a = print $a $a }}{{ end }}',
        '{{ $a := "ab" }}{{ range 9 }}{{ $a = replace "" $a $a }}{{ end }}',
        "{{ $a := list 1 }}{{ range 60 }}{{ $a = list $a $a }}{{ end }}{{ $a }}",
        '{{ $a := dict }}{{ set $a "a" $a }}',
        '{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}',
        "{{ uniq (until 16000) }}",
        "{{ $a := until 16000 }}{{ range 8000 }}{{ $_ := first $a }}{{ end }}",
        '{{ $a := repeat 5000 "a: b\\n" }}{{ range 8000 }}{{ $_ := fromYaml $a }}{{ end }}',
        '{{ regexMatch "(a{900}){900}" "a" }}',
        "{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}",
    ],
    ids=lambda text: text[:50],
)
def test_what_is_impure_or_unbounded_is_unknown(text):
    assert go_templates.render(text, PARAMETERS, "default", 1 << 14) is None


@pytest.mark.parametrize(
    "text",
    [
        "{{ .env.upper }}",
        "{{ .apps.pop }}",
        "{{ .env.__class__ }}",
        '{{ $a := "{0.Compare.__globals__[re]}" }}{{ $a.format (semver "1.0.0") }}',
        '{{ call (semver "1.0.0").Original.format }}',
    ],
)
def test_a_template_cannot_reach_into_python(text):
    assert go_templates.render(text, PARAMETERS, "default", 1 << 14) is None


@pytest.mark.parametrize("name", ["env", "expandenv", "getHostByName", "readFile"])
def test_no_function_reads_the_machine(name):
    with pytest.raises(InvalidTemplateError, match=name):
        go_templates.render("{{ if false }}{{ " + name + ' "" }}{{ end }}', {}, "default", 8)


def test_a_template_cannot_change_the_parameters():
    filled('{{ $_ := set . "env" "x" }}')
    assert PARAMETERS["env"] == "Prod_EU"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{{ lower .env }}/{{ index .metadata.labels "a" }}', "prod_eu/{{?metadata.labels.a}}"),
        ('{{ default "x" .metadata.labels.a }}', '{{?default "x" .metadata.labels.a}}'),
        ("{{ if .metadata.labels.a }}b{{ end }}", "{{?if .metadata.labels.a   end}}"),
        ('{{ dig "metadata" "x" "y" . }}', '{{?dig "metadata" "x" "y" .}}'),
        ("{{ if .enabled }}b{{ end }}", "b"),
    ],
)
def test_a_label_of_an_unknown_cluster_is_not_taken_for_absent(text, expected):
    assert filled(text, open=("metadata.labels.",)) == (expected, [])
