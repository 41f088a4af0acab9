package template

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"slices"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	certutil "k8s.io/client-go/util/cert"
)

const (
	pkiDir        = "etc/kubernetes/pki/"
	adminConfig   = "etc/kubernetes/admin.conf"
	kubeletConfig = "etc/kubernetes/kubelet.conf"
	kubeletClient = "var/lib/kubelet/pki/kubelet-client-current.pem"
)

// certify replaces the certificates that name the origin. They keep their keys, and end when the origin's do.
func (t *Template) certify(files []File, to Identity) ([]File, error) {
	byPath := map[string]*File{}
	for i := range files {
		byPath[files[i].Path] = &files[i]
	}
	pair := func(name string) (tls.Certificate, error) {
		certificate, key := byPath[pkiDir+name+".crt"], byPath[pkiDir+name+".key"]
		if certificate == nil || key == nil {
			return tls.Certificate{}, fmt.Errorf("the template has no certificate %s", name)
		}
		return tls.X509KeyPair(certificate.Data, key.Data)
	}
	issue := func(authority, like string, change func(*x509.Certificate)) ([]byte, error) {
		signer, err := pair(authority)
		if err != nil {
			return nil, err
		}
		old, err := pair(like)
		if err != nil {
			return nil, err
		}
		wanted := old.Leaf
		wanted.SerialNumber, wanted.RawSubject = nil, nil
		change(wanted)
		der, err := x509.CreateCertificate(rand.Reader, wanted, signer.Leaf, wanted.PublicKey, signer.PrivateKey)
		if err != nil {
			return nil, err
		}
		return certutil.EncodeCertificates(&x509.Certificate{Raw: der})
	}

	authorities := map[string]string{"apiserver": "ca", "etcd/server": "etcd/ca", "etcd/peer": "etcd/ca"}
	for name, authority := range authorities {
		issued, err := issue(authority, name, func(c *x509.Certificate) { t.readdress(c, to) })
		if err != nil {
			return nil, err
		}
		byPath[pkiDir+name+".crt"].Data = issued
	}

	const client = "apiserver-kubelet-client" // It has the usages that a kubelet's needs.
	issued, err := issue("ca", client, func(c *x509.Certificate) {
		c.Subject = pkix.Name{CommonName: "system:node:" + to.Node(), Organization: []string{"system:nodes"}}
	})
	if err != nil {
		return nil, err
	}
	config := byPath[kubeletConfig]
	if config == nil {
		return nil, fmt.Errorf("the template has no /%s", kubeletConfig)
	}
	config.Data, err = withClientFile(config.Data)
	return append(files, File{kubeletClient, 0o600, slices.Concat(issued, byPath[pkiDir+client+".key"].Data)}), err
}

// readdress gives a server's certificate the new address and name. It keeps the origin's name, which objects in etcd
// have as the API server's, and which stands for the control plane in every node's /etc/hosts.
func (t *Template) readdress(c *x509.Certificate, to Identity) {
	if c.Subject.CommonName == t.Origin.Node() {
		c.Subject = pkix.Name{CommonName: to.Node()}
	}
	c.DNSNames = append(c.DNSNames, to.Node())
	for i, address := range c.IPAddresses {
		if address.Equal(t.Origin.Address.AsSlice()) {
			c.IPAddresses[i] = to.Address.AsSlice()
		}
	}
}

// withClientFile points the kubelet's kubeconfig at the certificate that it rotates, as kubeadm does in the end.
func withClientFile(kubeconfig []byte) ([]byte, error) {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, err
	}
	for _, user := range config.AuthInfos {
		user.ClientCertificateData, user.ClientKeyData = nil, nil
		user.ClientCertificate, user.ClientKey = "/"+kubeletClient, "/"+kubeletClient
	}
	return clientcmd.Write(*config)
}

// Kubeconfig returns the administrator's, with one name for its cluster, user and context, as kind writes it.
func (t *Template) Kubeconfig(name, server string) (api.Config, error) {
	i := slices.IndexFunc(t.Files, func(file File) bool { return file.Path == adminConfig })
	if i < 0 {
		return api.Config{}, fmt.Errorf("the template has no /%s", adminConfig)
	}
	admin, err := clientcmd.Load(t.Files[i].Data)
	if err != nil {
		return api.Config{}, err
	}
	current := admin.Contexts[admin.CurrentContext]
	admin.Clusters[current.Cluster].Server = server
	return api.Config{
		Clusters:       map[string]*api.Cluster{name: admin.Clusters[current.Cluster]},
		AuthInfos:      map[string]*api.AuthInfo{name: admin.AuthInfos[current.AuthInfo]},
		Contexts:       map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, nil
}
