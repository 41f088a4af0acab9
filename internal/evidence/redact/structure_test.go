package redact

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

// The tokens are in two parts, so that no scanner takes this file for a leak.
const (
	stripeKey = "sk_live" + "_Zq4eC39HqLyjWDarjtT1zdp7dc"
	awsKeyID  = "AKIA" + "ZQ3EGRI7XW5MN2PB"
)

// In these tests a secret starts with "Zq", and ends with "Xv" if it has punctuation.
var beFreeOfSecrets = And(Not(MatchRegexp(`(?i)Zq|Xv`)), ContainSubstring(Prefix))

func TestAFileLosesTheWholeValueAndStaysValid(t *testing.T) {
	for _, file := range []string{
		"password: |\n  Zq1 Xv\n",
		"password: >-\n  Zq1\n  Xv\n",
		"password:\n  Zq1 on the next line Xv\n",
		"password: Zq&a=Xv # a comment",
		`password: "Zq\x41Xv"`,
		"password: Zqword",
		"db: {pass: Zq1, host: db}",
		"jwt_secret: zq12345",
		"STRIPE_KEY: Zq8f7d6s5a4",
		"args: [--password, Zq1]",
		"args: [--db-password=Zq 1 Xv]",
		"command: [sh, -c, 'login --token \"Zq 1 Xv\"']",
		"env: [{value: Zq1, name: spring.datasource.password}]",
		`[{"op": "add", "path": "/stringData/a", "value": "Zq1"}]`,
		`[{"op": "add", "path": "/spec/adminPassword", "value": "Zq1"}]`,
		`{"stringData": {"a": "Zq1"}}`,
		"data:\n  app.properties: |\n    a=b\n    db.password = Zq 1;a=Xv\n",
		"data:\n  app.yaml: |\n    db:\n      password: |\n        Zq 1 Xv\n",
		`data: {app.json: '{"db": {"password": "Zq\"Xv"}}'}`,
		"url: amqp://app:Zq/1@Xv@mq:5672",
		"url: Server=db;Password=Zq&Xv;Timeout=5",
		"url: app:Zq/Xv@tcp(db:3306)/shop",
		"note: " + stripeKey,
	} {
		g, r := NewWithT(t), New(Seed{})
		once := r.File(file)
		g.Expect(once).To(beFreeOfSecrets, file)
		g.Expect(yaml.YAMLToJSON([]byte(once))).Error().NotTo(HaveOccurred(), file)
		g.Expect(json.Valid([]byte(once))).To(Equal(json.Valid([]byte(file))), file)
		g.Expect(New(Seed{}).File(once)).To(Equal(once), "a second redactor changes nothing")
	}
}

func TestAFileKeepsItsLayout(t *testing.T) {
	r := New(Seed{})
	const file = "# why\nz: 1\npassword: |\n  @\na: [b]\n"
	NewWithT(t).Expect(r.File(strings.Replace(file, "@", canary, 1))).
		To(Equal(strings.Replace(file, "@", r.Placeholder(canary), 1)))
}

func TestAReferenceIsNoSecret(t *testing.T) {
	for _, file := range []string{
		"env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db-login, key: password}}}]",
		"env: [{name: DB_PASSWORD, value: $(OTHER)}, {name: PASSWORD_FILE, value: /run/db}]",
		"volumes: [{secret: {secretName: shop-tls-2024, items: [{key: tls.key, path: tls.key}]}}]",
		"auth: {existingSecret: Db4Login9, existingSecretPasswordKey: redis-password}",
		"secret: ambassador-certs",
		"tlsSecret: shop.example.com-tls",
		"topologyKey: kubernetes.io/hostname",
		"tolerations: [{key: node-role.kubernetes.io/control-plane, value: reserved}]",
		"checksum/secret: 9f86d081884c7d659a2feaa0c55ad015",
		"clientSecret: $dex.github.clientSecret",
		"password: ${password}",
		"password: '{{ .Values.password }}'",
		"password: ''",
		"Sec-WebSocket-Key: 4Hfg1Aw/VjL6fj8pcWp06g==",
		`curl -d '{"password": "'"$(login)"'"}'`,
		"args: [--token-file, /var/run/token, --password, --verbose, --enable-token, server, --tls-key=/tls/tls.key]",
		"data: {nginx.conf: 'proxy_pass http://shop:8080/a@b;'}",
		"image: oci://registry:5000/shop@sha256:0123456789abcdef",
		"message: 'invalid token: signature is invalid'",
		"kind: ConfigMap\ndata: {mode: production-like}",
	} {
		NewWithT(t).Expect(New(Seed{}).File(file)).To(Equal(file))
	}
}

func TestACommandLosesItsSecrets(t *testing.T) {
	for _, line := range []string{
		"kubectl create secret generic s --from-literal=a=Zq1 --from-literal b=Zq2 '--from-literal=c=Zq 3,d=Xv'",
		`kubectl -n shop patch secret/s -p '{"data": {"a": "Zq12"}}'`,
		`kubectl patch secret s --type=json '--patch=[{"op": "add", "path": "/data/a", "value": "Zq12"}]'`,
		"kubectl patch secret s --patch 'stringData: a: Zq1 b: Zq2'",
		"kubectl create configmap c '--from-literal=password=Zq 1,a=Xv'",
		"kubectl set env deployment/web 'DB_PASS=Zq 1 Xv'",
		"helm install shop --set a=b,db.password=Zq1,c=d",
		"curl -s -u ada:Zq1 https://example.com",
	} {
		once := New(Seed{}).Command(line)
		NewWithT(t).Expect(once).To(beFreeOfSecrets, line)
		NewWithT(t).Expect(New(Seed{}).Command(once + ", up to 3 times")).To(Equal(once + ", up to 3 times"))
	}
	const harmless = "kubectl create configmap secrets --from-literal=mode=production-like"
	NewWithT(t).Expect(New(Seed{}).Command(harmless)).To(Equal(harmless))
}

func TestAVariableThatItsScriptSetsIsNoSecret(t *testing.T) {
	const patch = `kubectl patch secret/s --patch "stringData: {release: $release}"`
	g := NewWithT(t)
	for _, text := range []string{"release=$(cat file)\n" + patch, "for release in a b; do " + patch + "; done"} {
		g.Expect(New(Seed{}).File(text)).To(Equal(text))
		g.Expect(New(Seed{}).Command(text)).To(Equal(text))
		g.Expect(New(Seed{}).Arguments([]string{"sh", "-c", text})).To(HaveExactElements("sh", "-c", text))
	}
	g.Expect(New(Seed{}).Command(patch)).NotTo(ContainSubstring("$release"), "nothing sets it, so it may be the value")
}

func TestWhatAScriptsRedactorLearnsIsRedactedEverywhere(t *testing.T) {
	r := New(Seed{})
	r.ForScript().Add(canary)
	NewWithT(t).Expect(r.Known(b64(canary))).To(Equal(r.Placeholder(canary)))
}

func TestALogLosesTheWholeValueAndNoMore(t *testing.T) {
	for text, want := range map[string]string{
		"password=Zq&Xv next":                       "password=@ next",
		"GET /?token=Zq1&page=2":                    "GET /?token=@&page=2",
		"Server=db;Pwd=Zq8,Xv7a6;Timeout=5":         "Server=db;Pwd=@;Timeout=5",
		"{DB_PASS: Zq1}, done":                      "{DB_PASS: @}, done",
		"charged with " + stripeKey + ", declined":  "charged with @, declined",
		`{\"id\":\"` + awsKeyID + `\"}`:             `{\"id\":\"@\"}`,
		"redis://:Zq1@a:6379,redis://:Zq/Xv@b:6379": "redis://:@@a:6379,redis://:@@b:6379",
	} {
		NewWithT(t).Expect(redacted.ReplaceAllString(New(Seed{}).String(text), "@")).To(Equal(want))
	}
}

func TestEveryRuleOfGitleaksCompilesAndHasAKeyword(t *testing.T) {
	g := NewWithT(t)
	g.Expect(len(tokenRules())).To(BeNumerically(">", 200))
	g.Expect(tokenRules()).To(ContainElement(HaveField("ID", guessingRule)))
	for _, rule := range tokenRules() {
		rule.compile.Do(rule.prepare)
		g.Expect(rule.Keywords).NotTo(BeEmpty(), rule.ID)
		g.Expect(rule.pattern.NumSubexp()).To(BeNumerically(">=", rule.SecretGroup), rule.ID)
	}
}

func TestTheUsersList(t *testing.T) {
	g := NewWithT(t)
	seed := FromEnvironment([]string{PrivateVariable + "=initech\r\n\nregexp: [0-9a-f]{8}\n"})
	g.Expect(seed.Check()).To(Succeed())
	r := New(seed)
	once := r.String("myInitechDB " + b64("initech") + " 0815abcd")
	g.Expect(redacted.ReplaceAllString(once, "@")).To(Equal("my@DB @ @"))
	g.Expect(r.String(once)).To(Equal(once), "a pattern does not match inside a placeholder")

	g.Expect(Seed{Private: "Zq1\nregexp:(Zq\nregexp:(Zq)?"}.Check()).To(MatchError(And(
		MatchRegexp(`line 1 .* fewer than 4.*\nline 2 .* missing closing \)\nline 3 .* matches the empty text`),
		Not(ContainSubstring("Zq")),
	)))
}

func TestReview(t *testing.T) {
	for line, want := range map[string]string{
		"use " + stripeKey:                        "stripe-access-token",
		"password=Zq1":                            "a credential",
		"salt: Zq4eC39HqLyjWDarjtT1zdp7dc":        "a random or encoded value",
		"role: arn:aws:iam::471108154711:role/x":  "an account number",
		"by ada@example.com":                      "an email address",
		"dial db.initech.corp":                    "a private host name",
		"dial 8.8.8.8:53":                         "a public IP address",
		"password=REDACTED0a1b2c3d 10.96.0.1:443": "^$",
		"busybox@sha256:9f86d081884c7d659a2feaa0": "^$",
		"requiredDuringSchedulingIgnoredDuring":   "^$",
	} {
		NewWithT(t).Expect(Review(line)).To(MatchRegexp(want), line)
	}
}
