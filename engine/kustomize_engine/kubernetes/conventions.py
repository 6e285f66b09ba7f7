"""Every word and list that spares a finding, lowers its severity or withholds its fix.

Each says why it holds in any repository. A word that fits only one does not belong here.
"""

from __future__ import annotations

import re

# Scaffolds

# kubebuilder and operator-sdk write this namespace everywhere, for `namespace:` to replace.
SCAFFOLD_NAMESPACE = "system"
# They name a sample `<kind>-sample`, and give it `foo: bar` for its author to replace.
SCAFFOLD_SAMPLE_SUFFIX = "-sample"
SCAFFOLD_FIELD = (("spec", "foo"), "bar")

# Values that stand in for another

# controller-gen writes a CRD's schema from Go types, so it has none of the slips of a typed one.
GENERATED_CRD_ANNOTATION = "controller-gen.kubebuilder.io/version"

# Nobody chose these namespaces, so to move an object out of one loses nothing.
STAND_IN_NAMESPACES = ("", "default", SCAFFOLD_NAMESPACE, "placeholder", "not-used", "unused")
# Guides write these in place of the reader's own domain.
STAND_IN_HOST = re.compile(
    r"(\w+://)?([\w*-]+\.)*(example\.(com|org|net)|(my|your)-?domain\.\w+)(:\d+)?/?"
)
# Words that ask to be replaced, and NAMES_LIKE_THIS, which scripts replace with sed.
STAND_IN_WORDS = re.compile(
    r"(?i:placeholder|(change|replace|patch|fill|set)[-_ ]?(me|this|it)(?![a-z])"
    r"|^(todo|tbd|x{3,}|_+[a-z]+_+)$"
    r"|(to[-_ ]?be|will[-_ ]?be)[-_ ]|(replaced|patched|overridden|set)[-_ ](by|in|via)[-_ ])"
    r"|(?<![A-Za-z0-9])(REPLACE|[A-Z]{2,}(_[A-Z0-9]+)+)"
)
# Where a later step does overwrite a value, weaker signs show that this was the plan.
OVERWRITTEN_STAND_IN = re.compile(
    r"^$|[$<{]|^[A-Z]+_[A-Z_]+$|(?i:placeholder|replace|change.?me|dummy|unset|todo|tbd)"
)
# The same for a part between delimiters. Hosts and images are in lower case, so capitals suffice.
OVERWRITTEN_STAND_IN_PART = re.compile(r"[$<{]|^[A-Z][A-Z0-9_-]+$|(?i:placeholder)")

# Files and directories that are not deployed as they are

PROSE_DIRECTORIES = frozenset(("doc", "docs"))
# What lies under these shows readers the paths of their own repositories.
DOCUMENTATION_DIRECTORIES = PROSE_DIRECTORIES | {"example", "examples", "sample", "samples"}
# What lies under these is input for tests, or a copy of what others wrote.
FIXTURE_DIRECTORIES = frozenset(("testdata", "fixtures", "vendor", "third_party"))
# The manifests beside one of these are input for that tool's tests.
TEST_SUITE_FILES = frozenset(
    f"{tool}-test.{ending}"
    for tool in ("chainsaw", "kuttl", "kyverno")
    for ending in ("yaml", "yml")
)
# People move what they no longer deploy into such a folder, or give its name such an ending.
ARCHIVE_DIRECTORY = re.compile(
    r"(?i)[._]*(archive[ds]?|deprecated|disabled|retired|obsolete|unused|inactive|old|graveyard"
    r"|decommissioned|parked|trash|unmaintained|abandoned)_*"
    r"|.+([._-](archived|deprecated|old|bak)|\.disabled)"
)
# Ansible, Helm, Backstage, cookiecutter and their like keep what they render in such a folder.
TEMPLATE_DIRECTORY = re.compile(
    r"(?i)(.*[._-])?(templates?|tmpl|tpl|skeletons?|scaffolds?|blueprints?|boilerplates?)|.*\{\{.*"
)
# With just this name it is one blank to copy. `templates` or `job-template` may hold real objects.
BLANK_DIRECTORY = re.compile(r"(?i)[._\d-]*(template|skeleton|scaffold|boilerplate)_*")
# This marks a skill of a coding agent, whose other files are for it to copy from.
SKILL_FILE = "SKILL.md"
# With one of these in its name, another file is rendered, copied, decrypted or encrypted from it.
SOURCE_FILE_WORDS = frozenset(
    {"in", "tmpl", "tpl", "template", "gotmpl", "j2", "jinja", "jinja2", "erb", "envsubst"}
    | {"example", "sample", "dist", "enc", "encrypted", "gpg", "age"}
    | {"dec", "decrypted", "unencrypted", "plain", "plaintext"}
)
# These tools write files that a kustomization lists before their first run.
TOOL_OUTPUTS = {
    "operator-sdk": re.compile(r"/bases/[^/]+\.clusterserviceversion\.yaml$"),
    "flux bootstrap": re.compile(r"/flux-system(/gotk-(components|sync)\.yaml)?$"),
}
# What brings up Flux or Argo CD is applied by hand, so that neither deploys it says nothing.
BOOTSTRAP_DIRECTORY = re.compile(r"(?i)bootstrap")
# So is a top folder that is named after either.
DEPLOYER_DIRECTORY = re.compile(r"(?i)argo|flux|gitops")
# git-filter-repo and BFG put this for the text that they take out, unless told otherwise.
SCRUBBED_TEXT = "***REMOVED***"
# A folder with one of these is a program, whose manifests are released with it.
PROGRAM_FILES = frozenset(
    ("Makefile", "Dockerfile", "Containerfile", "skaffold.yaml", "Tiltfile", "PROJECT", "go.mod")
) | frozenset(("package.json", "pyproject.toml", "Cargo.toml", "pom.xml", "build.gradle"))
# Hidden files, and those to be copied or filled in, lie unlisted beside a kustomization on purpose.
# So do the roles and patches that kubebuilder writes for each kind, in case they are wanted.
ASIDE_FILE_NAME = re.compile(
    r"(?i)^[._]|example|sample|template|\.tmpl|\.dist|\btest"
    r"|_(admin|editor|viewer)_role\.|^(cainjection|webhook)_in_"
)
# Such a file stands for an object that is made by hand, with other values and maybe more keys.
EXAMPLE_FILE_NAME = re.compile(r"(?i)[._-](example|sample|template|tmpl|dist)\.ya?ml$")
# These look like manifests, but a tool reads them from where they lie.
TOOL_API_VERSION = re.compile(
    r"(?m)^apiVersion: \W?(skaffold|kustomize\.(toolkit|config)|kind\.x-k8s|backstage)"
)
# kustomize's own name for a directory that overlays complete, such as by declaring its vars.
BASE_DIRECTORY = "base"
# Where kustomize's own guides put these, and so where new ones go if a repository has no habit.
OVERLAYS_DIRECTORY, COMPONENTS_DIRECTORY = "overlays", "components"
USUAL_OVERLAYS = ("dev", "staging", "prod")
# In these formats, tabs, line ends or the spaces before them carry meaning.
WHITESPACE_SENSITIVE_ENDINGS = (".md", ".tsv", ".patch", ".diff", ".bat", ".cmd")

# What the cluster fills in or owns

# Controllers put these labels on pods, so no template has them.
CONTROLLER_POD_LABELS = (
    "statefulset.kubernetes.io/pod-name",
    "apps.kubernetes.io/pod-index",
    "controller-revision-hash",
    "pod-template-hash",
    "rollouts-pod-template-hash",
)
# The kubelet and the runtime give each container these variables, which no manifest declares.
INJECTED_VARIABLE = re.compile(r"_SERVICE_(HOST|PORT)|_PORT(_\d+_\w+)?$|^HOSTNAME$")
# OpenShift fills in the images of a workload that has this annotation.
IMAGE_TRIGGERS_ANNOTATION = "image.openshift.io/triggers"
# Flux leaves the cluster's object alone where this is "disabled".
FLUX_RECONCILE_ANNOTATION = "kustomize.toolkit.fluxcd.io/reconcile"
# Whoever sets this, or lists a "patch" as a resource for Flux, shares an object with its creator.
FLUX_SSA_ANNOTATION = "kustomize.toolkit.fluxcd.io/ssa"
PARTIAL_FILE_NAME = re.compile(r"(?i)(?<![a-z])patch")
# Hosts under such a key are let through or passed over. Nothing connects to them for that.
HOST_FILTER_KEY = re.compile(r"(?i)allow(ed|.?list)|white.?list|trusted|no.?proxy")
# With one of these annotations, Argo CD or Flux lays a partial object over the cluster's.
PARTIAL_UPDATE_ANNOTATIONS = {
    "argocd.argoproj.io/sync-options": "Validate=false",
    FLUX_SSA_ANNOTATION: "merge",
}
# An application may put an object into one of these, but they are seldom its own namespace.
CLUSTER_NAMESPACES = ("kube-system", "kube-public")
# Every cluster or namespace has these without a manifest.
PRESENT_EVERYWHERE = frozenset(
    {("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt"), ("Service", "kubernetes")}
    | {("ClusterRole", name) for name in ("view", "edit", "admin", "cluster-admin")}
)
# Reflector, the replicators, kubed and Kyverno copy what has such an annotation or label.
COPYING_KEY = re.compile(r"(?i)reflect|replicat|sync$|clone|copy|propagat|mirror")
# Reflector and kubernetes-replicator fill an empty object that has one of these.
COPIED_BY_RESOURCE_SET = "fluxcd.controlplane.io/copyFrom"
COPIED_FROM_ANNOTATIONS = (
    COPIED_BY_RESOURCE_SET,
    "reflector.v1.k8s.emberstack.com/reflects",
    "replicator.v1.mittwald.de/replicate-from",
)
# No controller makes a further object of these, under a name that they spell.
KINDS_THAT_MAKE_NOTHING = (
    *("ConfigMap", "Secret", "Service", "ServiceAccount", "Namespace", "PersistentVolumeClaim"),
    *("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod", "NetworkPolicy"),
    *("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "PodDisruptionBudget"),
    *("Ingress", "HTTPRoute", "GRPCRoute", "Route", "IngressRoute", "HorizontalPodAutoscaler"),
    *("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "APIService"),
    *("ExternalSecret", "SealedSecret", "Certificate", "ServiceMonitor", "Kustomization"),
)
# The operators of these delete a database's claims with it.
KINDS_THAT_OWN_CLAIMS = (
    ("postgresql.cnpg.io", "Cluster"),
    ("acid.zalan.do", "postgresql"),
    ("postgres-operator.crunchydata.com", "PostgresCluster"),
    ("elasticsearch.k8s.elastic.co", "Elasticsearch"),
)
# A mesh or an agent adds containers, with their ports, to a pod that has such a key.
INJECTION_KEY = re.compile(r"(?i)inject|sidecar|dapr\.io/enabled")
# A namespace's label can ask for these meshes' sidecars, so the pod shows no sign of them.
SIDECAR_PORT = re.compile(r"linkerd|envoy|istio")
# ingress-nginx and haproxy-ingress also take a Service's `targetPort` for its port.
LENIENT_INGRESS_CONTROLLERS = ("nginx", "haproxy-ingress")
# The AWS load balancer controller reads such a backend from an annotation.
ANNOTATED_BACKEND_PORT = "use-annotation"
# In a registry, what follows such a segment is a chart. `karpenter/karpenter` has none.
CHART_FOLDER = re.compile(r"(?i)chart|helm")
# A Secret also holds addresses and user names. These keys hold what must not be read.
CREDENTIAL_KEY = re.compile(r"(?i)pass|secret|token|key$|credential|dockerconfig")
# People mark the files that are to be encrypted like this.
ENCRYPTED_FILE_NAME = re.compile(r"[._-](sops|enc|encrypted)\.")
# Some programs need a Secret to exist, and get one with such a value.
NO_CREDENTIAL = re.compile(r'(?i)|unused|dummy|none|\{("auths": ?\{\})?\}')

# What a key says of its value

# Such a variable names a service in traces and logs, not one in the cluster: OTEL_SERVICE_NAME.
TELEMETRY_KEY = re.compile(
    r"(?i)(\b|_)(otel|dd|apm|jaeger|zipkin|trace|tracing|telemetry|log)[_.-].*service"
)
# With such a flag, a program as often says what it calls itself as it names a Service.
SERVICE_NAME_FLAG = re.compile(r"(?i)--?service([-_.]?name)?(=|$)")
# Beside such a flag it does name a Service, as the program then looks things up in the cluster.
CLUSTER_FLAG = re.compile(r"(?i)-[\w.-]*(namespace|webhook|cert|kube)")
# A bare host in these kinds is a name that they answer to, not a Service that they call.
ROUTE_KINDS = ("Ingress", "Route", "Gateway")
# Text under these keys may equal an object's name, but does not refer to that object.
OPAQUE_KEYS = frozenset(
    ("labels", "matchLabels", "selector", "openAPIV3Schema", "status", "description", "image")
)
# In Kubernetes' and other well-known kinds, no program expands a variable under these keys.
LITERAL_KEYS = frozenset(
    (
        *("image", "replicas", "schedule", "namespace", "secretName", "serviceAccountName"),
        *("host", "hosts", "hostname", "hostnames", "dnsNames", "loadBalancerIP", "externalName"),
        *("storage", "storageClassName", "claimName", "ingressClassName", "cpu", "memory"),
        *("version", "tag", "branch"),
    )
)
# These say what an object is or where something lies, so an empty one is no setting that is off.
ADDRESS_KEYS = frozenset(("name", "server", "url", "address", "endpoint", "repository", "path"))
# Argo CD and OpenShift GitOps are installed in such a namespace, so it may hold a second instance.
ARGO_NAMESPACE = re.compile(r"argo-?cd|gitops|^argo$")
# A shell reads what lies under such a key, and expands its own variables.
SCRIPT_KEY = re.compile(r"(?i)^(args|cmd|run)$|(command|script)s?$|\.(ba)?sh$")
# These take base64 on purpose, as `caBundle` and a kubeconfig's `client-key-data` do.
BASE64_KEY = re.compile(r"(?i:bundle|base64|b64|encoded|checksum|hash)|Data$|-data$")
# How templates, shells and common languages decode it.
BASE64_DECODER = re.compile(
    r"(?i)b64_?dec|base64[_.:]{0,2}(std(encoding\.)?)?decode|(decode|from)_?(base)?64|@base64d"
    r"|\batob\(|\bbase64( +-\w+)* +(-[a-z]*d[a-z]*|--decode)\b"
)
# File permissions are meant to be octal.
OCTAL_KEY = re.compile(r"(?i)mode|perm|mask")
# These hold text, so a number is a slip. Under any other key without a schema it may be meant.
TEXT_KEY = re.compile(r"(?i)(version|tag|release|revision|commit|sha|hash)s?$")
# An operator does not read what lies below these, but hands it as text to a chart or a program.
PASSED_ON_KEY = re.compile(
    r"(?i)(env(ironment|vars?)?|labels|annotations|args|command|config|data|param(eter)?s"
    r"|selector|substitute|values(object)?)$"
)
# Such a value is changed only to roll the pods, so it does not matter what it renders as.
TRIGGER_KEY = re.compile(r"(?i)(force[-_]?)?(restart|redeploy|rollout)([-_]?(count(er)?|trigger))?")
# Reloader rolls the pods when an object that these name changes.
RELOADER_ANNOTATIONS = (
    "configmap.reloader.stakater.com/reload",
    "secret.reloader.stakater.com/reload",
)
# Such a value is joined to other text, so one space at its end is part of it.
JOINED_KEY = re.compile(r"(?i)(prefix|separator|delimiter|prompt)$")
# Compose and GitLab CI have taught people to keep anchors and notes under such keys.
EXTENSION_KEY_PREFIXES = ("x-", ".", "_")
# A label is often meant to have an object's name without an overlay's prefix.
LABEL_HOLDERS = frozenset(("labels", "selector"))
# Pointers to maps that people add single keys to. Other maps are often replaced whole on purpose.
OPEN_MAP_ENDINGS = ("/labels", "/annotations", "Labels", "elector", "/data", "Data")
# How each value starts that SOPS has encrypted, in a file of any format.
SOPS_CIPHERTEXT = "ENC[AES256_GCM,"
# By default, SOPS leaves the value of a key with this ending readable.
SOPS_PLAIN_SUFFIX = "_unencrypted"
# Charts and custom resources pass such maps on to metadata and pods, which take only strings.
STRING_MAP_KEY = re.compile(r"(?i)(labels|annotations|nodeSelector)$")

# Lists that a patch replaces. One that is in none of these is mostly meant to be replaced.

# These merge in the built-in kinds, so authors expect the same of any kind.
USUALLY_MERGED_LISTS = ("containers", "initContainers", "env", "volumes", "volumeMounts")
# Their items do not depend on each other, so a patch mostly means to add one.
USUALLY_EXTENDED_LISTS = ("envFrom", "tolerations", "subjects", "volumeClaimTemplates")
# These are restated whole about as often as they are added to.
SOMETIMES_EXTENDED_LISTS = (
    *("args", "rules", "ingress", "egress"),
    *("ports", "http", "metrics", "endpoints"),
)
# Helm replaces lists too, so whoever patches a release's values expects that.
HELM_VALUES_KEY = "values"

# Generated files

# Go's marker, which Flux's own manifests have too. An edit would be lost, so these get a patch.
GENERATED_FILE = re.compile(r"\ufeff?(?:(?:#.*+|---\r?|\r)?\n)*?#.*\bDO NOT EDIT\b")

# Custom kinds

# Without its CRD, only the name tells that a kind has no namespace: ClusterIssuer, GatewayClass.
CLUSTER_SCOPED_KIND = re.compile(r"Cluster\w+|\w+Class|\w+Admission\w+")

# Scripts

# These are packages as well as commands, so such a line may continue an `install` above it.
PACKAGE_LINE = re.compile(r"(git|curl|wget|tar|openssl|nginx|npm|yarn|php|python3?)( ?[;&].*)?")
