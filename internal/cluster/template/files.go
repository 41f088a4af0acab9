package template

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// File is a file of the control plane's node.
type File struct {
	Path string `json:"path"` // without the leading slash
	Mode int64  `json:"mode"`
	Data []byte `json:"data"`
}

const etcdDir = "var/lib/etcd/"

// manifestDirs have the static pods. Those in the second wait there until the API server answers.
var manifestDirs = []string{"etc/kubernetes/manifests", "etc/kubernetes/later"}

// ReadFiles takes the files from a tar archive of the stopped control plane.
func (t *Template) ReadFiles(archive io.Reader) error {
	for files := tar.NewReader(archive); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		data, err := io.ReadAll(files)
		switch {
		case err != nil:
		case path.Ext(header.Name) == ".wal":
			data = trimLog(data)
		case slices.Contains(manifestDirs, path.Dir(header.Name)):
			data, err = spareProcessors(data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", header.Name, err)
		}
		t.Files = append(t.Files, File{header.Name, header.Mode, data})
	}
}

// trimLog cuts the 64 MB that etcd reserves for its log. The last record may end in zeros, so some are left.
func trimLog(log []byte) []byte {
	const margin = 4096
	return bytes.Clone(log[:min(len(bytes.TrimRight(log, "\x00"))+margin, len(log))])
}

// spareProcessors changes what kubeadm has no setting for: a static pod collects garbage less often, and is not asked
// every second whether it is ready.
func spareProcessors(manifest []byte) ([]byte, error) {
	var pod corev1.Pod
	if err := yaml.Unmarshal(manifest, &pod); err != nil {
		return nil, err
	}
	for i := range pod.Spec.Containers {
		container := &pod.Spec.Containers[i]
		container.Env = append(container.Env, corev1.EnvVar{Name: "GOGC", Value: "300"})
		if container.ReadinessProbe != nil {
			container.ReadinessProbe.PeriodSeconds = 10
		}
	}
	return yaml.Marshal(pod)
}

// Archive returns the files of another cluster's control plane, as a tar archive.
func (t *Template) Archive(to Identity) ([]byte, error) {
	files := slices.Clone(t.Files)
	for i, file := range files {
		if !strings.HasPrefix(file.Path, etcdDir) {
			files[i].Data = t.rename(file.Data, to)
		}
	}
	files, err := t.certify(files, to)
	if err != nil {
		return nil, fmt.Errorf("issuing certificates: %w", err)
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, file := range files {
		header := tar.Header{Name: file.Path, Mode: file.Mode, Size: int64(len(file.Data))}
		if err := w.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := w.Write(file.Data); err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return archive.Bytes(), err
}
