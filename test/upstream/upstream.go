// Package upstream runs on loopback the servers that source registry contacts: Debian's docker-registry with TLS and a
// password, a Helm repository, and git over HTTPS.
package upstream

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/gomega"
	"golang.org/x/crypto/bcrypt"

	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// Password is the registry's. No file of a run may contain it.
const Password = "canary-of-the-registry"

// Servers are the running servers. Their methods end the test if they fail.
type Servers struct {
	// Dir holds what is served: a Helm repository in helm, and git repositories below git. Every user can read it.
	Dir      string
	Registry string // its host and port
	URL      string // of the web server, which has /helm and /git
	// Stop ends the servers before the test does.
	Stop func()

	t   *testing.T
	g   *WithT
	web *httptest.Server
}

// Start starts servers that have nothing yet.
func Start(t *testing.T) *Servers {
	t.Helper()
	s := &Servers{Dir: t.TempDir(), t: t, g: NewWithT(t)}
	for _, dir := range []string{s.Dir, filepath.Dir(s.Dir)} {
		s.g.Expect(os.Chmod(dir, 0o755)).To(Succeed())
	}
	git, err := exec.LookPath("git")
	s.g.Expect(err).NotTo(HaveOccurred())
	routes := http.NewServeMux()
	routes.Handle("/helm/", http.FileServer(http.Dir(s.Dir)))
	routes.Handle("/git/", &cgi.Handler{
		Path: git,
		Args: []string{"http-backend"},
		Env:  []string{"GIT_PROJECT_ROOT=" + s.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	s.web = httptest.NewTLSServer(routes)
	s.URL = s.web.URL

	tool := filepath.Join(s.Do(".", "go", "list", "-m", "-f", "{{.Dir}}"), "scripts/tool.sh")
	s.Do(".", tool, "docker-registry", "--version")
	registry := exec.CommandContext(t.Context(), tool, "docker-registry", "serve", s.configureRegistry())
	s.g.Expect(registry.Start()).To(Succeed())
	s.Stop = sync.OnceFunc(func() {
		s.web.Close()
		_ = registry.Process.Kill()
		_ = registry.Wait()
	})
	t.Cleanup(s.Stop)
	s.g.Eventually(func() error {
		_, err := remote.Catalog(t.Context(), s.ref("any").Context().Registry, s.options()...)
		return err
	}, "30s").Should(Succeed())
	return s
}

// configureRegistry chooses the registry's port, and gives it the web server's certificate.
func (s *Servers) configureRegistry() (file string) {
	key, errKey := x509.MarshalPKCS8PrivateKey(s.web.TLS.Certificates[0].PrivateKey)
	hash, errHash := bcrypt.GenerateFromPassword([]byte(Password), bcrypt.MinCost)
	free, errPort := new(net.ListenConfig).Listen(s.t.Context(), "tcp", "127.0.0.1:0")
	s.g.Expect([]error{errKey, errHash, errPort}).To(HaveEach(Succeed()))
	s.Registry = free.Addr().String()
	s.g.Expect(free.Close()).To(Succeed())
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.web.Certificate().Raw})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
	const format = `{version: 0.1, storage: {filesystem: {rootdirectory: %q}},
  http: {addr: %q, tls: {certificate: %q, key: %q}}, auth: {htpasswd: {realm: test, path: %q}}}`
	return s.Write("registry.yaml", fmt.Sprintf(format,
		filepath.Join(s.Dir, "blobs"),
		s.Registry,
		s.Write("ca.pem", string(certificatePEM)),
		s.Write("key.pem", string(keyPEM)),
		s.Write("htpasswd", "me:"+string(hash)),
	))
}

// Environment returns the variables that send all of a run's requests to these servers. A request for any other host
// goes to a proxy that fails the test.
func (s *Servers) Environment() []string {
	decoy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.t.Errorf("the run asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	s.t.Cleanup(decoy.Close)
	auth := base64.StdEncoding.EncodeToString([]byte("me:" + Password))
	docker := s.Write("docker/config.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, s.Registry, auth))
	ca := filepath.Join(s.Dir, "ca.pem")
	return []string{
		"KUBEREPRO_MIRROR=" + s.Registry + "/all",
		"DOCKER_CONFIG=" + filepath.Dir(docker),
		"SSL_CERT_FILE=" + ca,
		"GIT_SSL_CAINFO=" + ca,
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url." + s.URL + "/git/.insteadOf",
		"GIT_CONFIG_VALUE_0=https://github.com/",
		"HTTPS_PROXY=" + decoy.URL, "https_proxy=" + decoy.URL,
		"HTTP_PROXY=" + decoy.URL, "http_proxy=" + decoy.URL,
		"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	}
}

// Write writes a file below Dir.
func (s *Servers) Write(name, text string) (path string) {
	path = filepath.Join(s.Dir, name)
	s.g.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	s.g.Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
	return path
}

// Do runs a program in a folder.
func (s *Servers) Do(dir string, args ...string) (output string) {
	output, err := proc.Cmd{Args: args, Dir: dir}.Run(s.t.Context())
	s.g.Expect(err).NotTo(HaveOccurred())
	return output
}

// Tag commits everything in the folder of a repository, such as argoproj/argo-cd, and tags the commit.
func (s *Servers) Tag(repository, tag string) {
	for _, args := range []string{
		"init --quiet",
		"add --all",
		"-c user.name=test -c user.email=test@example.org commit --quiet --allow-empty --message " + tag,
		"tag " + tag,
	} {
		s.Do(filepath.Join(s.Dir, "git", repository), append([]string{"git"}, strings.Fields(args)...)...)
	}
}

// ReleaseManifests publishes a folder as the manifests of a version, where a project on GitHub has them.
func (s *Servers) ReleaseManifests(from *catalog.Manifests, version, dir string) {
	repository := strings.TrimPrefix(from.Git, "https://github.com/")
	manifests := filepath.Join(s.Dir, "git", repository, from.Path())
	s.g.Expect(os.RemoveAll(manifests)).To(Succeed())
	s.g.Expect(os.CopyFS(manifests, os.DirFS(dir))).To(Succeed())
	s.Tag(repository, "v"+version)
}
