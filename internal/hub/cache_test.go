package hub

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"foxing/internal/testenv"
)

const loginPage = "<!DOCTYPE html><html>Please log in</html>"

// mock is a hub with one model, whose large files lie on a second server.
type mock struct {
	sync.Mutex
	home     string
	commit   string
	files    map[string]string
	first    func(http.ResponseWriter, *http.Request) bool // may answer in the hub's place
	requests []string                                      // method, path and authorisation
}

func newMock(t *testing.T) *mock {
	m := &mock{home: t.TempDir(), commit: strings.Repeat("a", 40), files: map[string]string{"config.json": "{}", "model.bin": "weights"}}
	serve := func(answer http.HandlerFunc) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			m.Lock()
			defer m.Unlock()
			m.requests = append(m.requests, fmt.Sprintln(r.Method, r.URL.Path, r.Header.Get("Authorization")))
			if m.first == nil || !m.first(w, r) {
				answer(w, r)
			}
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	storage := serve(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, m.files[path.Base(r.URL.Path)]) })
	storage = strings.Replace(storage, "127.0.0.1", "localhost", 1) // Python tells hosts apart by name alone
	endpoint := serve(func(w http.ResponseWriter, r *http.Request) {
		if rest, old := strings.CutPrefix(r.URL.Path, "/old-name/"); old {
			http.Redirect(w, r, "/press/gazette/"+rest, http.StatusTemporaryRedirect)
			return
		}
		name := path.Base(r.URL.Path)
		text, found := m.files[name]
		etag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text)))
		w.Header().Set("X-Repo-Commit", m.commit)
		switch {
		case !strings.HasPrefix(r.URL.Path, "/press/gazette/resolve/"):
			w.WriteHeader(http.StatusUnauthorized)
		case !found:
			w.Header().Set("X-Error-Code", "EntryNotFound")
			w.WriteHeader(http.StatusNotFound)
		case name == "model.bin":
			w.Header().Set("X-Linked-Etag", etag)
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(text)))
			http.Redirect(w, r, storage+"/stored/"+name, http.StatusFound)
		default:
			w.Header().Set("Etag", etag)
			fmt.Fprint(w, text)
		}
	})
	for _, name := range strings.Fields("HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_HUB_OFFLINE TRANSFORMERS_OFFLINE HF_TOKEN " +
		"HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		t.Setenv(name, "")
		testenv.Check(t, os.Unsetenv(name))
	}
	t.Setenv("HF_HOME", m.home)
	t.Setenv("HF_ENDPOINT", endpoint)
	firstWait = time.Millisecond
	return m
}

func weights(t *testing.T, model string) (string, error) {
	folder, err := Folder(t.Context(), model, Required("config.json"), Required("model.safetensors", "model.bin"), Optional("extra.json"))
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(filepath.Join(folder, "model.bin"))
	return string(text), err
}

func wantWeights(t *testing.T, model, want string) {
	t.Helper()
	if got, err := weights(t, model); got != want {
		t.Fatalf("the weights are %q, not %q: %v", got, want, err)
	}
}

func TestMainIsRefreshedAndServesWhenTheHubDoesNot(t *testing.T) {
	m := newMock(t)
	wantWeights(t, "press/gazette", "weights")
	m.requests = nil
	if wantWeights(t, "press/gazette", "weights"); len(m.requests) != 1 {
		t.Errorf("a model that is up to date takes %q", m.requests)
	}
	m.commit, m.files["model.bin"] = strings.Repeat("b", 40), "newer"
	m.first = func(w http.ResponseWriter, r *http.Request) bool { // the update breaks off
		return strings.HasPrefix(r.URL.Path, "/stored/")
	}
	wantWeights(t, "press/gazette", "weights")
	m.first = nil
	wantWeights(t, "press/gazette", "newer")

	t.Setenv("HF_HUB_OFFLINE", "yes")
	m.requests = nil
	wantWeights(t, "press/gazette", "newer")
	_, err := weights(t, "press/courier")
	testenv.WantError(t, err, "HF_HUB_OFFLINE", m.home)
	_, err = Folder(t.Context(), "press/gazette", Required("config.json"), Decisive("unheard.json"))
	testenv.WantError(t, err, "unheard.json")
	testenv.Must(Folder(t.Context(), "press/gazette", Required("config.json"), Decisive("extra.json")))
	if m.requests != nil {
		t.Errorf("offline, it sent %q", m.requests)
	}
}

func TestANameNeedsNoOwner(t *testing.T) {
	m := newMock(t)
	wantWeights(t, "old-name", "weights")
	_, err := weights(t, "typo")
	testenv.WantError(t, err, "typo: no such file", "401", "HF_TOKEN")
	m.requests = nil
	if _, err := weights(t, "tokenizer.json"); err == nil || m.requests != nil {
		t.Errorf("the name of a file gives %v after %q", err, m.requests)
	}
}

func TestTheTokenGoesToTheHubAlone(t *testing.T) {
	for _, token := range []string{"stored", "given"} {
		m := newMock(t)
		testenv.Check(t, os.WriteFile(filepath.Join(m.home, "token"), []byte("stored\n"), 0o600))
		t.Setenv("HF_HUB_CACHE", "$HF_HOME/other")
		if token == "given" {
			t.Setenv("HF_TOKEN", token)
		}
		wantWeights(t, "press/gazette", "weights")
		testenv.Must(os.Stat(filepath.Join(m.home, "other/models--press--gazette/refs/main")))
		for _, request := range m.requests {
			if strings.HasSuffix(request, "Bearer "+token+"\n") == strings.Contains(request, "/stored/") {
				t.Errorf("it sent %q", request)
			}
		}
	}
}

func TestNothingButTheFileIsKept(t *testing.T) {
	for _, c := range []struct{ method, body, want string }{
		{http.MethodHead, loginPage, "proxy"}, {http.MethodGet, loginPage, "proxy"}, {http.MethodGet, "[]", "damaged"},
	} {
		m := newMock(t)
		m.first = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == c.method {
				fmt.Fprint(w, c.body)
			}
			return r.Method == c.method
		}
		_, err := weights(t, "press/gazette")
		testenv.WantError(t, err, c.want)
		m.first = nil
		wantWeights(t, "press/gazette", "weights")

		// As a client that checks nothing leaves it.
		testenv.Check(t, os.WriteFile(filepath.Join(m.home, "hub/models--press--gazette/snapshots", m.commit, "model.bin"), []byte(loginPage), 0o666))
		wantWeights(t, "press/gazette", "weights")
	}
}

func TestPassingFailuresAreOutlasted(t *testing.T) {
	m := newMock(t)
	m.first = func(w http.ResponseWriter, r *http.Request) bool {
		switch turn := len(m.requests) % 5; {
		case turn == 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case turn == 2 && r.Method == http.MethodGet:
			w.Header().Set("Content-Length", "7")
			fmt.Fprint(w, "wei")
		case turn == 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			return false
		}
		return true
	}
	wantWeights(t, "press/gazette", "weights")
	for name, value := range map[string]string{"Retry-After": "55", "Ratelimit": `"resolvers";r=0;t=55`} {
		err := refusal(&http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{name: {value}}})
		if wait := err.(passing).wait; wait != 55*time.Second { //nolint:errorlint // It is not wrapped.
			t.Errorf("%s gives a wait of %v", name, wait)
		}
	}
}

func TestPythonAndWeReadEachOthersCache(t *testing.T) {
	python := testenv.Program(t, "python3")
	testenv.Need(t, exec.CommandContext(t.Context(), python, "-c", "import huggingface_hub").Run() == nil, "huggingface_hub")
	download := func() {
		t.Helper()
		const script = "from huggingface_hub import hf_hub_download as get\nget('press/gazette', 'config.json')\n" +
			"assert open(get('press/gazette', 'model.bin')).read() == 'weights'"
		if out, err := exec.CommandContext(t.Context(), python, "-c", script).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	m := newMock(t)
	t.Setenv("HF_HUB_DISABLE_TELEMETRY", "1")
	download()
	t.Setenv("HF_HUB_OFFLINE", "1")
	wantWeights(t, "press/gazette", "weights")

	testenv.Check(t, os.RemoveAll(filepath.Join(m.home, "hub")))
	t.Setenv("HF_HUB_OFFLINE", "0")
	wantWeights(t, "press/gazette", "weights")
	t.Setenv("HF_HUB_OFFLINE", "1")
	download()
}
