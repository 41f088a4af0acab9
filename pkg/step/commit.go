package step

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/casefs"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

const (
	// GitServer is the URL under which pods find the repositories of [Commit].
	GitServer = "git://git.kuberepro-git.svc.cluster.local/"
	// PrivateGitServer is the same for those that have a password. The user's name is git.
	PrivateGitServer = "http://private.kuberepro-git.svc.cluster.local/cgi-bin/git/"
)

var (
	//go:embed git.yaml
	gitServerManifests string
	//go:embed git-private.yaml
	privateGitServerManifests string
)

// Commit makes a folder the whole content of the branch main, in a repository of a git server in the cluster. The
// first Commit starts the server. Set Folder or Project.
type Commit struct {
	Repository string `key:"repository!" doc:"The repository's name: lower-case words joined by hyphens."`
	Folder     string `key:"folder" one:"" file:"folder" doc:"A folder of the case, which becomes the whole commit."`
	Project    string `key:"project" one:"" lang:"none" doc:"A project whose manifests, or else chart, to commit."`
	Version    string `key:"version" lang:"none" doc:"That project's version. The default is the cell's."`
	Password   string `key:"password" doc:"Serves the repository over HTTP, to the user git with this password."`
	Capture    string `lang:"none"` // the variable that receives the commit's hash; optional
}

// gitServer is one of the two servers.
type gitServer struct{ name, url, manifests string }

func (s Commit) server() gitServer {
	if s.Password != "" {
		return gitServer{"private", PrivateGitServer, privateGitServerManifests}
	}
	return gitServer{"git", GitServer, gitServerManifests}
}

func (g gitServer) isUp() check.RolledOut {
	return check.RolledOut{Namespace: "kuberepro-git", Names: []string{g.name}}
}

// exec returns kubectl's arguments to run a script in the server.
func (g gitServer) exec(text string) []string {
	return []string{
		"exec", "--stdin", "--namespace=kuberepro-git", "deployment/" + g.name, "--container=git", "--",
		"sh", "-ec", text, "sh",
	}
}

func (s Commit) content() string { return cmp.Or(s.Folder, strings.TrimSpace(s.Project+" "+s.Version)) }

func (s Commit) String() string {
	return fmt.Sprintf("commit %s to %s%s", s.content(), s.server().url, s.Repository)
}

// Declare is for the harness.
func (s Commit) Declare(d *harness.Declaration) {
	d.Name("repository", s.Repository)
	if s.Project != "" {
		d.InstallsFrom(s.Project, s.version())
	} else {
		d.Folder("folder", s.Folder)
	}
	if s.Project == "" && s.Version != "" {
		d.Refuse("version", "version does not go with a folder; it is that of a project")
	}
	d.Sets("capture", s.Capture)
	d.Text(s.server().manifests)
}

func (s Commit) version() string { return strings.TrimPrefix(s.Version, "v") }

// commitScript commits the archive on its input. Its arguments are the repository and the message.
const commitScript = `git init --quiet --initial-branch=main "/srv/$1" && cd "/srv/$1"
git rm -r --quiet --ignore-unmatch .
tar -xo
git add --all
git -c user.name=kuberepro -c user.email=kuberepro@example.invalid commit --quiet --allow-empty --message="$2"
git rev-parse HEAD`

// passwordScript makes the private server ask for a password. Its arguments are the repository and the password.
const passwordScript = `sed -i "\|^/cgi-bin/git/$1:|d" /www/httpd.conf
echo "/cgi-bin/git/$1:git:$(/www/busybox httpd -m "$2")" >>/www/httpd.conf
kill -HUP 1`

// Do commits the folder.
func (s Commit) Do(ctx context.Context, e scenario.Env) error {
	env, server := harness.From(e), s.server()
	env.Redact(s.Password)
	archive, err := s.archive(env)
	if err != nil {
		return harness.OwnError{Err: err}
	}
	if _, err := env.Cluster.Kubectl(ctx, strings.NewReader(server.manifests), "apply", "-f", "-"); err != nil {
		return err
	}
	if err := Wait(server.isUp()).Do(ctx, env); err != nil {
		return err
	}
	if s.Password != "" {
		if _, err := env.Kubectl(ctx, append(server.exec(passwordScript), s.Repository, s.Password)...); err != nil {
			return err
		}
	}
	hash, err := env.Cluster.Kubectl(ctx, archive, append(server.exec(commitScript), s.Repository, s.content())...)
	if err == nil && s.Capture != "" {
		env.Set(s.Capture, hash)
	}
	return err
}

// files returns the texts to commit, by their paths in the repository.
func (s Commit) files(env *harness.Env) (map[string]string, error) {
	texts := map[string]string{}
	if s.Project == "" {
		return texts, casefs.Walk(env.Files, s.Folder, func(name string) error {
			text, err := env.ReadFile(name)
			env.Journal.Applied(name, text)
			texts[strings.TrimPrefix(name, s.Folder+"/")] = text
			return err
		})
	}
	release := env.Release(s.Project, s.version())
	if release.ManifestsDir == "" && release.Chart != nil {
		chart, err := release.Chart.Read()
		for name, data := range chart.Files {
			texts[name] = string(data)
		}
		return texts, err
	}
	manifests := os.DirFS(release.ManifestsDir)
	return texts, fs.WalkDir(manifests, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(manifests, name)
		texts[name] = string(data)
		return err
	})
}

func (s Commit) archive(env *harness.Env) (io.Reader, error) {
	texts, err := s.files(env)
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		errHeader := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(texts[name]))})
		_, errText := io.WriteString(archive, texts[name])
		err = errors.Join(err, errHeader, errText)
	}
	return &data, errors.Join(err, archive.Close())
}

// Script is for the harness.
func (s Commit) Script(sh *script.Script, env *harness.Env) {
	server := s.server()
	start, commit := "start_"+server.name, "commit"
	if s.Password != "" {
		commit = "commit_private"
	}
	sh.Use("# " + commit + ` REPOSITORY FOLDER: makes the folder all of the branch main, and prints the hash.
` + commit + `() {
  COPYFILE_DISABLE=1 tar -c -C "./$2" . | kubectl ` + script.Join(server.exec(commitScript)...) + ` "$@"
}`)
	sh.Use(start + "() {\n  kubectl apply -f - <<'EOF'\n" + server.manifests + "EOF\n}")
	sh.Run(start)
	server.isUp().Script(sh, env)
	if s.Password != "" {
		sh.Secret(s.Password)
		sh.Run(slices.Concat([]string{"kubectl"}, server.exec(passwordScript), []string{s.Repository, s.Password})...)
	}
	scriptCapture(sh, env, s.Capture, commit, s.Repository, s.scriptContent(sh, env))
}

// scriptContent has the script write or download what is committed, and returns its folder.
func (s Commit) scriptContent(sh *script.Script, env *harness.Env) string {
	if s.Project == "" {
		scriptFolder(sh, env, s.Folder)
		return s.Folder
	}
	release := env.Release(s.Project, s.version())
	if release.Own == nil && release.ManifestsDir != "" {
		return scriptReleaseManifests(sh, release)
	}
	folder := s.Project + "-" + release.Program
	files := "the files of " + s.Project + " " + release.Program
	sh.ByHand("put " + files + " in the folder " + folder + " beside $KUBECONFIG")
	return folder
}
