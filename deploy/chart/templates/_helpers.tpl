{{- define "hookscope.name" -}}
{{- contains "hookscope" .Release.Name | ternary .Release.Name (printf "%s-hookscope" .Release.Name) -}}
{{- end }}

{{/* Releases of one name in two namespaces must not share cluster-scoped objects. */}}
{{- define "hookscope.clusterScopedName" -}}
{{ include "hookscope.name" . }}.{{ .Release.Namespace }}
{{- end }}

{{- define "hookscope.serviceAccountName" -}}
{{ .Values.serviceAccount.name | default (include "hookscope.name" .) }}
{{- end }}

{{- define "hookscope.selector" -}}
app.kubernetes.io/name: hookscope
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "hookscope.labels" -}}
{{ include "hookscope.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "hookscope.metadata" -}}
name: {{ include "hookscope.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "hookscope.labels" . | nindent 2 }}
{{- end }}

{{- define "hookscope.args" -}}
- serve
- --host=0.0.0.0
- --port=3000
- --auth={{ .Values.auth.mode }}
- --session-hours={{ .Values.auth.sessionHours }}
{{- with .Values.publicUrl }}
- {{ print "--public-url=" . | quote }}
{{- end }}
{{- with .Values.clusterName }}
- {{ print "--cluster-name=" . | quote }}
{{- end }}
{{- if not (or .Values.rbac.metrics (not .Values.rbac.create) .Values.fleet.existingSecret) }}
- --traffic-interval=off
{{- else if .Values.trafficInterval }}
- {{ print "--traffic-interval=" .Values.trafficInterval | quote }}
{{- end }}
{{- if (.Values.history).enabled }}
- --history=/var/lib/hookscope
- --history-days={{ int .Values.history.days }}
- --history-megabytes={{ int .Values.history.megabytes }}
{{- end }}
{{- if .Values.config }}
- --config=/etc/hookscope/config/hookscope.yaml
{{- end }}
{{- if .Values.fleet.existingSecret }}
- --kubeconfig=/etc/hookscope/fleet/kubeconfig
{{- range .Values.fleet.contexts }}
- {{ print "--context=" . | quote }}
{{- else }}
- --all-contexts
{{- end }}
{{- else if .Values.fleet.contexts }}
{{- fail "fleet.contexts needs fleet.existingSecret" }}
{{- end }}
{{- if eq .Values.auth.mode "oidc" }}
{{- $_ := required "auth.mode oidc needs publicUrl" .Values.publicUrl }}
{{- include "hookscope.oidcArgs" .Values.auth.oidc }}
{{- end }}
{{- end }}

{{- define "hookscope.oidcArgs" }}
{{- if not (or .allowGroups .allowEmails) }}
{{- fail "auth.mode oidc needs auth.oidc.allowGroups or auth.oidc.allowEmails" }}
{{- end }}
- {{ required "auth.mode oidc needs auth.oidc.issuer" .issuer | print "--oidc-issuer=" | quote }}
- {{ required "auth.mode oidc needs auth.oidc.clientId" .clientId | print "--oidc-client-id=" | quote }}
- {{ print "--oidc-groups-claim=" .groupsClaim | quote }}
{{- with .scope }}
- {{ print "--oidc-scope=" . | quote }}
{{- end }}
{{- range .allowGroups }}
- {{ print "--allow-group=" . | quote }}
{{- end }}
{{- range .allowEmails }}
- {{ print "--allow-email=" . | quote }}
{{- end }}
{{- end }}
