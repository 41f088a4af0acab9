package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
)

const canary = "cAn4ry9x7Qz2Lm"

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// The headers are in two parts, so that no scanner takes this file for a leak.
func pem(body string) string {
	return "-----BEGIN RSA PRIVATE " + "KEY-----\n" + body + "\n-----END RSA PRIVATE " + "KEY-----"
}

func TestLabelledSecretsAreRemoved(t *testing.T) {
	for _, text := range []string{
		"password=@",
		"PASSWORD: @",
		`{"password":"@"}`,
		`msg="login {\"password\":\"@\"}"`,
		"db_passwd = '@'",
		"DB_PASSWORD=@ next",
		"--docker-password @", "--token=@", "x?access_token=@&y=1", "apiKey: @", "client_secret: @", "secretKey: @",
		"- name: DB_PASSWORD\n  value: @", `{"name": "API_TOKEN", "value": "@"}`, "- name: APP_SECRET\n  value: \"@\"",
		"Authorization: Bearer @",
		`"Authorization":["Bearer @"]`,
		"Proxy-Authorization: Basic @",
		`{"auths":{"x":{"auth":"@"}}}`,
		"Cookie: a=1; argocd.token=@", "Set-Cookie: session=@; Path=/; HttpOnly", "http://user:@" + "\x00proxy:3128",
		"    client-key-data: @", "    client-certificate-data: @", "    token: @",
		"kubectl create secret generic x --from-literal=auth=@",
		pem("@"),
		strings.ReplaceAll(pem("@"), "\n", `\n`),
		strings.ReplaceAll(pem("@"), "\n", " "),
		strings.Split(pem("@"), "\n-----END")[0],
		"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ4In0.@", "release: H4sIAAAAAAAC@@", "SDRzSUFBQUFBQUFD@@",
		"ghp_@@Hw5Ke8Yd",
	} {
		text = strings.NewReplacer("@", canary, "\x00", "@").Replace(text)
		r := New(Seed{Key: "k"})
		redacted := r.String(text)
		NewWithT(t).Expect(redacted).To(And(Not(ContainSubstring(canary)), ContainSubstring(Prefix)), text)
		NewWithT(t).Expect(r.String(redacted)).To(Equal(redacted), "a second pass changes nothing")
	}
	NewWithT(t).Expect(New(Seed{}).String(b64(pem(canary)))).To(MatchRegexp(`^` + Prefix + `\w{8}$`))
}

func TestEvidenceStays(t *testing.T) {
	for _, text := range []string{
		`secret "argocd-redis" not found`,
		"server.secretkey is missing",
		"automountServiceAccountToken: false",
		"secretName: argocd-tls",
		"mount-the-token: recovered, set-the-password: already-set",
		"invalid token: signature is invalid",
		`Post "https://api/serviceaccounts/coredns/token": net/http: TLS handshake timeout`,
		`Post "https://api/token": x509: certificate signed by unknown authority`,
		`Post "https://api/token": http2: client connection lost`,
		"tokenFile: /var/run/secrets/token",
		"token: {}",
		"password:\n  type: string",
		`REDISCLI_AUTH="$REDIS_PASSWORD"`,
		"--requirepass $(REDIS_PASSWORD)",
		`password="$1"`,
		"https://example.com/a@b",
		"git@example.com:x",
		"- name: REDIS_PASSWORD\n  valueFrom: {}",
		"busybox@sha256:0123456789abcdef",
		"/home/adam/x /srv/home/ada/x /home/ada.b",
	} {
		NewWithT(t).Expect(New(Seed{Home: "/home/ada"}).String(text)).To(Equal(text))
	}
}

func TestALabelledValueIsReplacedEverywhereByOnePlaceholder(t *testing.T) {
	g, r := NewWithT(t), New(Seed{Key: "k"})
	p := r.Placeholder(canary)
	g.Expect(r.String("saw " + canary + ", then password=" + canary)).To(Equal("saw " + p + ", then password=" + p))
	g.Expect(r.String(b64(canary))).To(Equal(p))
	g.Expect(New(Seed{Key: "k"}).Placeholder(canary)).To(Equal(p), "the cells of a run agree")
	g.Expect(New(Seed{Key: "other"}).Placeholder(canary)).
		NotTo(Equal(p), "a placeholder cannot be checked against a guess")
	g.Expect(r.Placeholder("another")).NotTo(Equal(p))
}

func TestAKnownValueIsRemovedInEveryEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-z][!-~ é]{10,40}[a-z]`).Draw(t, "secret")
		before := rapid.StringMatching(`[0-9:]{0,7}`).Draw(t, "before")
		after := rapid.StringMatching(`[0-9]{0,4}`).Draw(t, "after")
		r := New(Seed{Values: []string{secret}})
		inJSON, _ := json.Marshal(secret)
		for _, form := range []string{
			secret,
			string(inJSON[1 : len(inJSON)-1]),
			url.QueryEscape(secret),
			url.PathEscape(secret),
			b64(secret),
		} {
			NewWithT(t).Expect(r.Known("<" + form + ">")).To(Equal("<" + r.Placeholder(secret) + ">"))
		}
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			redacted := r.Known(encoding.EncodeToString([]byte(before + secret + after)))
			rest, found := strings.CutPrefix(redacted[max(0, strings.Index(redacted, Prefix)):], r.Placeholder(secret))
			NewWithT(t).Expect(found).To(BeTrue(), redacted)
			NewWithT(t).Expect(len(rest)).To(BeNumerically("<=", encoding.EncodedLen(len(after))+4))
		}
	})
}

func TestAKnownValueIsRemovedFromAQuotedCommand(t *testing.T) {
	const secret = "it's-" + canary
	r := New(Seed{Values: []string{secret}})
	NewWithT(t).Expect(r.Known(script.Join("login", secret))).To(Equal("login '" + r.Placeholder(secret) + "'"))
}

func TestShortValuesAreRemovedOnlyAsWholeWords(t *testing.T) {
	r := New(Seed{})
	r.AddEntry("password", "hunt3r")
	r.AddEntry("type", "helm")
	r.AddEntry("namespace", "kubeflow")
	NewWithT(t).Expect(r.String("hunt3r hunt3rs helm kubeflow =hunt3r")).
		To(MatchRegexp(`^REDACTED\w{8} hunt3rs helm kubeflow =REDACTED\w{8}$`))
}

func TestASingleLineOfAKnownKeyIsRemoved(t *testing.T) {
	line := strings.Repeat(canary, 3)
	r := New(Seed{Values: []string{pem(line + "\n" + line + "2")}})
	NewWithT(t).Expect(r.String("    " + line)).NotTo(ContainSubstring(canary))
}

func TestTheHostsOwnSecrets(t *testing.T) {
	r := New(FromEnvironment([]string{
		"HOME=/home/ada",
		"https_proxy=http://ada:p%40ss-w0rd@proxy:3128",
		"ALL_PROXY=ada:sch3meless@proxy:1080",
		"GITHUB_TOKEN=" + canary,
		"PWD=/home/ada/src",
		"SSH_KEY=/home/ada/.ssh/id",
	}))
	text := "p@ss-w0rd sch3meless " + canary + ` /home/ada/src:/home/ada:/home/ada/.ssh/id "/home/ada"`
	NewWithT(t).Expect(r.String(text)).
		To(MatchRegexp(`^(REDACTED\w{8} ){3}~/src:~:~/\.ssh/id "~"$`))
}

func TestSecretsInManifests(t *testing.T) {
	g, r := NewWithT(t), New(Seed{})
	const other = "# as written\nkind: ConfigMap\ndata: {mode: fast}\n"
	redacted := r.Manifests(other + "---\nkind: Secret\ndata: {a: " + b64(canary) + "}\nstringData: {pin: 123}\n" +
		`---` + "\n" + `{"kind": "List", "items": [{"kind": "Secret", "stringData": {"b": "in-a-list-1"}}]}`)
	g.Expect(redacted).To(HavePrefix(other + "---\n"))
	g.Expect(redacted).To(ContainSubstring("a: " + r.Placeholder(canary)))
	g.Expect(redacted).To(ContainSubstring("pin: " + r.Placeholder("123")))
	g.Expect(r.String(redacted + " in-a-list-1 " + canary)).
		NotTo(Or(ContainSubstring("in-a-list"), ContainSubstring(canary)))
	g.Expect(base64.StdEncoding.DecodeString(r.Placeholder(canary))).
		NotTo(BeEmpty(), "a redacted Secret still applies")
}

func TestAStreamMayBreakAnywhere(t *testing.T) {
	text := "a password=" + canary + "\n" + pem("k3yMaterial") + "\nend " + canary
	rapid.Check(t, func(t *rapid.T) {
		var out strings.Builder
		w := New(Seed{}).Lines(&out)
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "n")
			NewWithT(t).Expect(w.Write([]byte(rest[:n]))).To(Equal(n))
			rest = rest[n:]
		}
		NewWithT(t).Expect(w.Close()).To(Succeed())
		NewWithT(t).Expect(out.String()).To(Equal(New(Seed{}).String(text)))
	})
}

func TestACutNeverLeavesHalfASecret(t *testing.T) {
	text := `{"a":"` + canary + `"} more`
	for n := range len(text) {
		kept, cut := Cut(text, n)
		NewWithT(t).Expect(cut).To(BeTrue())
		NewWithT(t).Expect(kept).To(Or(ContainSubstring(canary), Not(ContainSubstring(canary[:1]))))
	}
}

// A known value is removed from a message, a stream or a manifest, whatever text surrounds it.
func FuzzAKnownValueGoes(f *testing.F) {
	f.Add("password=", "\nCookie: a=b; c")
	f.Add("kind: Secret\nstringData: {a: ", "}\n---\n"+pem("x"))
	f.Add("http://user:pass@host/?token=x", `"}`)
	f.Fuzz(func(t *testing.T, before, after string) {
		g, r, text := NewWithT(t), New(Seed{Home: "/home/ada", Values: []string{canary}}), before+canary+after
		var streamed strings.Builder
		lines := r.Lines(&streamed)
		g.Expect(lines.Write([]byte(text))).To(Equal(len(text)))
		g.Expect(lines.Close()).To(Succeed())
		g.Expect([]string{r.String(text), streamed.String(), r.String(r.Manifests(text))}).
			To(HaveEach(Not(ContainSubstring(canary))))
	})
}
