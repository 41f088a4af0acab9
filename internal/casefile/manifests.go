package casefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// objectsIn gives the objects of a file of manifests, with those of any List in its place.
func objectsIn(text string) (objects []*yaml.Node, err error) {
	documents, err := parse(text)
	for len(documents) > 0 && err == nil {
		document := resolve(documents[0])
		documents = documents[1:]
		switch items := at(document, "items"); {
		case strings.HasSuffix(valueAt(document, "kind"), "List") && items != nil:
			documents = slices.Concat(items.Content, documents)
		case valueAt(document, "kind") == "" || valueAt(document, "apiVersion") == "":
			err = hinted(text, fmt.Errorf("line %d: this is no Kubernetes object: it needs apiVersion and kind", document.Line))
		default:
			objects = append(objects, document)
			err = refuseTwice(document)
		}
	}
	if err == nil && len(objects) == 0 {
		err = errors.New("it has no object")
	}
	return objects, err
}

// refuseTwice finds two objects that were pasted together, of which kubectl would silently take the last.
func refuseTwice(object *yaml.Node) error {
	kinds := slices.DeleteFunc(pairs(object), func(p pair) bool { return p.key.Value != "kind" })
	if len(kinds) > 1 {
		return fmt.Errorf("line %d: a second kind; put a line with --- between two objects", kinds[1].key.Line)
	}
	return nil
}

// fromACluster lists what a cluster writes into an object, and another cluster would refuse or be misled by.
var fromACluster = map[string][]string{
	"": {
		"status", "metadata uid", "metadata resourceVersion", "metadata generation", "metadata creationTimestamp", "metadata selfLink",
		"metadata managedFields", "metadata ownerReferences", "metadata deletionTimestamp", "metadata deletionGracePeriodSeconds",
		"metadata annotations kubectl.kubernetes.io/last-applied-configuration", "metadata annotations deployment.kubernetes.io/revision",
	},
	"Pod":                   {"spec nodeName"},
	"Service":               {"spec clusterIP", "spec clusterIPs"},
	"PersistentVolumeClaim": {"spec volumeName", "metadata annotations pv.kubernetes.io/bind-completed", "metadata annotations pv.kubernetes.io/bound-by-controller"},
	"Job": {
		"spec selector", "metadata labels controller-uid", "metadata labels batch.kubernetes.io/controller-uid",
		"spec template metadata labels controller-uid", "spec template metadata labels batch.kubernetes.io/controller-uid",
	},
}

func exported(object *yaml.Node) bool {
	return valueAt(object, "metadata", "resourceVersion")+valueAt(object, "metadata", "uid") != ""
}

// portable gives the manifests as another cluster can take them. Those that no cluster has written stay as they are.
func portable(text string, objects []*yaml.Node) (string, error) {
	if !slices.ContainsFunc(objects, exported) {
		return text, nil
	}
	var all strings.Builder
	encoder := yaml.NewEncoder(&all)
	encoder.SetIndent(2)
	for _, object := range objects {
		if kind := valueAt(object, "kind"); exported(object) {
			if valueAt(object, "spec", "clusterIP") == "None" { // which its author wrote
				kind = ""
			}
			for _, field := range slices.Concat(fromACluster[""], fromACluster[kind]) {
				remove(object, strings.Fields(field))
			}
		}
		object.Style = 0 // or kubectl would take a stream that starts with { for JSON
		if err := encoder.Encode(object); err != nil {
			return "", err
		}
	}
	err := encoder.Close()
	return all.String(), err
}

func remove(object *yaml.Node, keys []string) {
	parent := at(object, keys[:len(keys)-1]...)
	for i := 0; parent != nil && parent.Kind == yaml.MappingNode && i < len(parent.Content); i += 2 {
		if parent.Content[i].Value == keys[len(keys)-1] {
			parent.Content = slices.Delete(parent.Content, i, i+2)
			return
		}
	}
}
