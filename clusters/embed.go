// Package clusters holds the kind profiles, the add-ons, and the recipes of the node and its images.
package clusters

import "embed"

// FS is this folder.
//
//go:embed *.yaml *.sh all:addons all:agnhost all:node all:pins all:profiles all:seal all:stand-ins all:tuned
var FS embed.FS

// TemplateScript is run in nodes by internal/cluster.
//
//go:embed tuned/template.sh
var TemplateScript string
