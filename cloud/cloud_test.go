package cloud_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"foxing/cloud"
	"foxing/internal/files"
)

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
		if got, err := files.ReadFile(url); err != nil || !bytes.Equal(got, book) {
			t.Errorf("got %d of %d bytes and the error %v", len(got), len(book), err)
		}
	})
}

// Google serves such an object decoded and whole, whatever range is asked for, and with no length.
func TestAGzipEncodedObjectReadsAsItsContents(t *testing.T) {
	const url = "gs://bucket/book.txt"
	var book []byte
	for i := range 20_000 {
		book = fmt.Appendln(book, i)
	}
	var stored bytes.Buffer
	encoder := gzip.NewWriter(&stored)
	_, _ = encoder.Write(book)
	_ = encoder.Close()
	var downloads atomic.Int32
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/b/bucket/o/") && r.URL.Query().Get("alt") != "media" {
			fmt.Fprintf(w, `{"name": "book.txt", "size": "%d", "contentEncoding": "gzip"}`, stored.Len())
			return
		}
		w.Header().Set("X-Goog-Stored-Content-Encoding", "gzip")
		body := book
		if r.Header.Get("Accept-Encoding") == "gzip" {
			w.Header().Set("Content-Encoding", "gzip")
			body = stored.Bytes()
		}
		if downloads.Add(1) == 1 {
			w.Header().Set("Content-Length", fmt.Sprint(len(body)))
			body = body[:len(body)/3]
		}
		_, _ = w.Write(body)
	})
	for range 2 { // the first download breaks
		if got, err := files.ReadFile(url); err != nil || !bytes.Equal(got, book) {
			t.Errorf("got %d of %d bytes and the error %v", len(got), len(book), err)
		}
	}
	if info, err := files.At(url).Stat(); err != nil || info.Size() != int64(len(book)) {
		t.Errorf("got %v and the error %v", info, err)
	}
	piece := make([]byte, 100)
	if _, err := files.At(url).ReadAt(piece, 100_000); err != nil || !bytes.Equal(piece, book[100_000:100_100]) {
		t.Errorf("got %q and the error %v", piece, err)
	}
}

func TestAnAbsentFileIsNoOutage(t *testing.T) {
	eachProvider(t, func(t *testing.T, url string) {
		serve(t, http.NotFound)
		if _, err := files.ReadFile(url); !errors.Is(err, fs.ErrNotExist) || files.Outage(err) != nil {
			t.Errorf("got the error %v", err)
		}
	})
}

func TestARefusalIsAnOutageAndRepeatsNoCredential(t *testing.T) {
	eachProvider(t, func(t *testing.T, url string) {
		serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, "<Error><Code>InvalidAccessKeyId</Code><Message>%s %s</Message></Error>", keyID, secret)
		})
		_, readErr := files.ReadFile(url)
		_, listErr := files.At(url).ReadDir()
		for _, err := range []error{readErr, listErr, files.WriteWhole(url, []byte("text"))} {
			text := fmt.Sprint(err)
			if files.Outage(err) == nil || !strings.Contains(text, url+": the server answered 403") || strings.Contains(text, keyID) || strings.Contains(text, secret) {
				t.Errorf("got the error %v", err)
			}
		}
	})
}
