package hub

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // Git names files by it.
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	maxTries     = 6
	maxRedirects = 10
	// maxWait is the window over which the hub counts requests.
	maxWait = 5 * time.Minute
)

// firstWait is the pause before the second try, where the hub names none. Each later one is twice as long.
var firstWait = time.Second

var (
	commitForm = regexp.MustCompile(`^[0-9a-f]{40}$`)
	etagForm   = regexp.MustCompile(`^\w[\w.-]*$`) // it becomes the name of a file
	resetForm  = regexp.MustCompile(`;\s*t\s*=\s*(\d+)`)
)

// client asks the hub for the files of one model.
type client struct {
	environment
	model string
	tries int
}

// newClient returns one that outlasts passing failures only if there is nothing to fall back on.
func newClient(e environment, model string, patient bool) *client {
	c := &client{environment: e, model: model, tries: 1}
	if patient {
		c.tries = maxTries
	}
	return c
}

// description is what the hub says of a file.
type description struct {
	absent       bool
	commit, etag string
	size         int64 // below 0 if unknown
}

func (c *client) describe(ctx context.Context, revision, name string) (file description, _ error) {
	err := c.retry(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, c.describeTimeout)
		defer cancel()
		response, err := c.send(ctx, http.MethodHead, revision, name)
		if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
			return passing{error: err}
		} else if err != nil { // a machine with no way out should hear so at once
			return err
		}
		defer response.Body.Close()
		file, err = described(response)
		return err
	})
	return file, err
}

func described(response *http.Response) (description, error) {
	header := response.Header
	file := description{commit: commitForm.FindString(header.Get("X-Repo-Commit")), size: -1}
	// Mirrors give no code.
	if code := header.Get("X-Error-Code"); response.StatusCode == http.StatusNotFound && (code == "EntryNotFound" || code == "") {
		file.absent = true
		return file, nil
	}
	if err := refusal(response); err != nil {
		return file, err
	}
	file.etag = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	if file.commit == "" || !etagForm.MatchString(file.etag) {
		return file, fmt.Errorf("what answers for %s is not the hub; a proxy may want you to log in", response.Request.URL.Host)
	}
	if size, err := strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err == nil {
		file.size = size
	} else if response.StatusCode == http.StatusOK {
		file.size = response.ContentLength
	}
	return file, nil
}

// download writes a file, and fails unless it is the one described.
func (c *client) download(ctx context.Context, commit, name string, file description, w io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.downloadTimeout, func() { cancel(fmt.Errorf("nothing came for %v", c.downloadTimeout)) })
	defer stall.Stop()
	response, err := c.send(ctx, http.MethodGet, commit, name)
	if err != nil {
		return passing{error: err}
	}
	defer response.Body.Close()
	if err := refusal(response); err != nil {
		return err
	}
	shown := showDownload(ctx, c.model, name, file.size)
	defer shown.Close()
	hashes, writers := hashesFor(file), []io.Writer{w, shown}
	for _, h := range hashes {
		writers = append(writers, h)
	}
	body := bufio.NewReader(watched{response.Body, stall, c.downloadTimeout})
	if head, _ := body.Peek(512); isPage(head) {
		return fmt.Errorf("a web page came in place of %s; a proxy may want you to log in", name)
	}
	size, err := io.Copy(io.MultiWriter(writers...), body)
	matches := func(h hash.Hash) bool { return hex.EncodeToString(h.Sum(nil)) == file.etag }
	if err == nil && (file.size >= 0 && size != file.size || hashes != nil && !slices.ContainsFunc(hashes, matches)) {
		return passing{error: fmt.Errorf("%s came damaged or cut short", name)}
	}
	return err
}

// hashesFor returns those of which one must give a file's ETag, or none if that is no hash.
func hashesFor(file description) []hash.Hash {
	if _, err := hex.DecodeString(file.etag); err != nil {
		return nil
	}
	switch {
	case len(file.etag) == 2*sha256.Size:
		return []hash.Hash{sha256.New()}
	case len(file.etag) == 2*sha1.Size && file.size >= 0:
		git, plain := sha1.New(), sha1.New() //nolint:gosec // The hub's choice; a mirror may leave out Git's header.
		fmt.Fprintf(git, "blob %d\x00", file.size)
		return []hash.Hash{git, plain}
	}
	return nil
}

// watched puts off a timer whenever bytes come.
type watched struct {
	body     io.Reader
	stall    *time.Timer
	patience time.Duration
}

func (w watched) Read(p []byte) (int, error) {
	w.stall.Reset(w.patience)
	n, err := w.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = passing{error: err}
	}
	return n, err
}

// send follows redirects, but takes the token to no other host. A file's description comes with the
// redirect to where it is stored, so HEAD stops there.
func (c *client) send(ctx context.Context, method, revision, name string) (*http.Response, error) {
	address := c.endpoint + (&url.URL{Path: "/" + c.model + "/resolve/" + revision + "/" + name}).EscapedPath()
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, errors.New("HF_ENDPOINT is no URL")
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		elsewhere := next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme
		switch said := next.Response.Header; {
		case len(earlier) > maxRedirects:
			return errors.New("there are too many redirects")
		case method == http.MethodHead && (elsewhere && said.Get("X-Repo-Commit") != "" || said.Get("X-Linked-Size") != ""):
			return http.ErrUseLastResponse
		case elsewhere:
			next.Header.Del("Authorization")
		}
		return nil
	}}
	response, err := client.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the URL may be signed
	}
	return response, err
}

// refusal returns the error that a response's status stands for.
func refusal(response *http.Response) error {
	switch status := response.StatusCode; {
	case status < http.StatusBadRequest:
		return nil
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		wait := response.Header.Get("Retry-After")
		if reset := resetForm.FindStringSubmatch(response.Header.Get("Ratelimit")); reset != nil && status == http.StatusTooManyRequests {
			wait = reset[1]
		}
		seconds, _ := strconv.ParseUint(wait, 10, 32)
		return passing{errors.New(response.Status), time.Duration(seconds) * time.Second}
	}
	return fmt.Errorf("%s; if the name is right, the model is private or gated, and needs HF_TOKEN or `hf auth login`", response.Status)
}

// passing is a failure that is worth another try, after at least the given wait.
type passing struct {
	error
	wait time.Duration
}

func (p passing) Unwrap() error { return p.error }

func (c *client) retry(ctx context.Context, try func() error) error {
	for done := 1; ; done++ {
		err := try()
		failure, ok := errors.AsType[passing](err)
		if !ok || done == c.tries || failure.wait > maxWait {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(max(failure.wait, firstWait<<(done-1))):
		}
	}
}
