package cloud_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"foxing/cloud"
	"foxing/datasets"
	"foxing/internal/files"
)

func ExampleEnable() {
	ctx := context.Background()
	cloud.Enable(ctx, os.Stderr)
	report, err := datasets.Verify(ctx, "s3://my-bucket/pages", nil)
	fmt.Println(report, err)
}

const keyID, secret = "MADEUPKEYID", "made-up-secret"

// serve points both clients at a server of the test's own, and away from all else.
func serve(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ENDPOINT_URL_S3": server.URL, "STORAGE_EMULATOR_HOST": server.Listener.Addr().String(),
		"AWS_ACCESS_KEY_ID": keyID, "AWS_SECRET_ACCESS_KEY": secret, "AWS_SESSION_TOKEN": "", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_PROFILE": "", "AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent,
	} {
		t.Setenv(name, value)
	}
	cloud.Enable(t.Context(), nil)
}

func eachProvider(t *testing.T, test func(t *testing.T, url string)) {
	for _, scheme := range []string{"s3", "gs"} {
		t.Run(scheme, func(t *testing.T) { test(t, scheme+"://bucket/book.txt") })
	}
}

func TestADownloadOutlastsBrokenConnections(t *testing.T) {
	var book []byte
	for i := range 20_000 {
		book = fmt.Appendln(book, i)
	}
	eachProvider(t, func(t *testing.T, url string) {
		var requests atomic.Int32
		serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch requests.Add(1) {
			case 1:
				w.Header().Set("Content-Length", fmt.Sprint(len(book)))
				_, _ = w.Write(book[:len(book)/3])
			case 2:
				w.WriteHeader(http.StatusServiceUnavailable)
			default:
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(book))
			}
		})
		if got, err := files.ReadFile(url); err != nil || !bytes.Equal(got, book) || files.Fault() != nil {
			t.Errorf("got %d of %d bytes and the error %v", len(got), len(book), err)
		}
	})
}

func TestAnAbsentFileIsNoFault(t *testing.T) {
	eachProvider(t, func(t *testing.T, url string) {
		serve(t, http.NotFound)
		if _, err := files.ReadFile(url); !errors.Is(err, fs.ErrNotExist) || files.Fault() != nil {
			t.Errorf("got the error %v and the fault %v", err, files.Fault())
		}
	})
}

func TestARefusalIsAFaultAndRepeatsNoCredential(t *testing.T) {
	eachProvider(t, func(t *testing.T, url string) {
		serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, "<Error><Code>InvalidAccessKeyId</Code><Message>%s %s</Message></Error>", keyID, secret)
		})
		_, readErr := files.ReadFile(url)
		_, listErr := files.ReadDir(url)
		for _, err := range []error{readErr, listErr, files.WriteWhole(url, []byte("text")), files.Fault()} {
			text := fmt.Sprint(err)
			if !strings.Contains(text, url+": the server answered 403") || strings.Contains(text, keyID) || strings.Contains(text, secret) {
				t.Errorf("got the error %v", err)
			}
		}
	})
}
