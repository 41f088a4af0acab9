package template

import (
	"archive/tar"
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

var (
	origin = Identity{"first", netip.MustParseAddr("10.89.0.1")}
	other  = Identity{"second", netip.MustParseAddr("10.89.0.200")}
)

const kubeconfig = `{kind: Config, apiVersion: v1, current-context: c,
contexts: [{name: c, context: {cluster: k, user: u}}],
clusters: [{name: k, cluster: {server: "https://10.89.0.1:6443"}}], users: [{name: u, user: {client-key-data: a2V5}}]}`

// newTemplate has the certificates that kubeadm makes, as far as they matter here, and the given files.
func newTemplate(g *WithT, files map[string]string) *Template {
	files[adminConfig], files[kubeletConfig] = kubeconfig, kubeconfig
	issue := func(
		name string, c, authority *x509.Certificate, signer crypto.Signer,
	) (*x509.Certificate, crypto.Signer) {
		pem, err := keyutil.MakeEllipticPrivateKeyPEM()
		parsed, errParse := keyutil.ParsePrivateKeyPEM(pem)
		g.Expect([]error{err, errParse}).To(HaveEach(Succeed()))
		key := parsed.(crypto.Signer)
		if authority == nil {
			authority, signer, c.IsCA, c.BasicConstraintsValid = c, key, true, true
		}
		c.NotAfter = time.Now().Add(time.Hour)
		der, err := x509.CreateCertificate(rand.Reader, c, authority, key.Public(), signer)
		issued, errParse := x509.ParseCertificate(der)
		encoded, errEncode := certutil.EncodeCertificates(issued)
		g.Expect([]error{err, errParse, errEncode}).To(HaveEach(Succeed()))
		files[pkiDir+name+".crt"], files[pkiDir+name+".key"] = string(encoded), string(pem)
		return issued, key
	}
	for authority, names := range map[string][]string{
		"ca": {"apiserver", "apiserver-kubelet-client"}, "etcd/ca": {"etcd/server", "etcd/peer"},
	} {
		ca, key := issue(authority, &x509.Certificate{Subject: pkix.Name{CommonName: authority}}, nil, nil)
		for _, name := range names {
			issue(name, &x509.Certificate{
				Subject: pkix.Name{CommonName: name}, DNSNames: []string{origin.Node()},
				IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), origin.Address.AsSlice()},
			}, ca, key)
		}
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for name, text := range files {
		g.Expect(w.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(text))})).To(Succeed())
		g.Expect(w.Write([]byte(text))).To(Equal(len(text)))
	}
	t := &Template{Origin: origin}
	g.Expect(t.ReadFiles(&archive)).To(Succeed())
	return t
}

func copyFor(g *WithT, t *Template, to Identity) map[string][]byte {
	archive, err := t.Archive(to)
	g.Expect(err).NotTo(HaveOccurred())
	var copied Template
	g.Expect(copied.ReadFiles(bytes.NewReader(archive))).To(Succeed())
	files := map[string][]byte{}
	for _, file := range copied.Files {
		files[file.Path] = file.Data
	}
	return files
}

func TestACopyHasItsOwnNameAndAddress(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	const text, log = "first-control-plane 10.89.0.1:6443 10.89.0.14 110.89.0.1", etcdDir + "member/wal/0.wal"
	made := newTemplate(g, map[string]string{
		"var/lib/kubelet/kubeadm-flags.env": text, log: text + strings.Repeat("\x00", 1<<20),
	})
	g.Expect(made.Save(dir)).To(Succeed())
	loaded, err := Load(dir)
	g.Expect(err).NotTo(HaveOccurred())

	files := copyFor(g, loaded, other)
	g.Expect(string(files["var/lib/kubelet/kubeadm-flags.env"])).
		To(Equal("second-control-plane 10.89.0.200:6443 10.89.0.14 110.89.0.1"))
	g.Expect(string(files[log])).To(Equal(text+strings.Repeat("\x00", 4096)), "etcd's data is trimmed, and not edited")
	g.Expect(string(files[kubeletConfig])).To(And(ContainSubstring(kubeletClient), Not(ContainSubstring("a2V5"))))
	g.Expect(loaded).To(Equal(made), "a copy leaves the template as it was")
}

func TestACopyHasItsOwnCertificates(t *testing.T) {
	g := NewWithT(t)
	files := copyFor(g, newTemplate(g, map[string]string{}), other)
	verify := func(certificate, key []byte, authority, host string) (*x509.Certificate, error) {
		pair, err := tls.X509KeyPair(certificate, key)
		roots, errRoots := certutil.NewPoolFromBytes(files[pkiDir+authority+".crt"])
		g.Expect([]error{err, errRoots}).To(HaveEach(Succeed()))
		_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host})
		return pair.Leaf, err
	}
	authorities := map[string]string{"apiserver": "ca", "etcd/server": "etcd/ca", "etcd/peer": "etcd/ca"}
	for name, authority := range authorities {
		for host, valid := range map[string]bool{
			other.Node(): true, "10.89.0.200": true, origin.Node(): true, "127.0.0.1": true, "10.89.0.1": false,
		} {
			_, err := verify(files[pkiDir+name+".crt"], files[pkiDir+name+".key"], authority, host)
			g.Expect(err == nil).To(Equal(valid), "%s for %s: %v", name, host, err)
		}
	}
	g.Expect(verify(files[kubeletClient], files[kubeletClient], "ca", "")).
		To(HaveField("Subject.String()", "CN=system:node:second-control-plane,O=system:nodes"))

	g.Expect((&Template{Origin: origin}).Archive(other)).Error().To(MatchError(ContainSubstring("has no certificate")))
}

func TestACopyGetsNewPodsAndTheMarksOfAControlPlane(t *testing.T) {
	g := NewWithT(t)
	notReady := corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}
	role := corev1.Taint{Key: "node-role.kubernetes.io/control-plane", Effect: corev1.TaintEffectNoSchedule}
	from := Template{Origin: origin, Pods: []corev1.Pod{{Spec: corev1.PodSpec{NodeName: origin.Node()}}}}
	from.Pods[0].Name = "proxy"
	from.Node.Labels, from.Node.Spec.Taints = map[string]string{"hostname": origin.Node()}, []corev1.Taint{role}
	client := fake.NewClientset(&corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: other.Node(), Labels: map[string]string{"os": "linux"}},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{notReady}},
	})

	g.Expect(from.Populate(t.Context(), client, other)).To(Succeed())
	g.Expect(client.CoreV1().Pods("").Get(t.Context(), "proxy", metav1.GetOptions{})).
		To(HaveField("Spec.NodeName", other.Node()))
	g.Expect(client.CoreV1().Nodes().Get(t.Context(), other.Node(), metav1.GetOptions{})).To(And(
		HaveField("Labels", map[string]string{"os": "linux", "hostname": other.Node()}),
		HaveField("Spec.Taints", ConsistOf(notReady, role))))
}
