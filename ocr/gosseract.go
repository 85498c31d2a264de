//go:build gosseract

package ocr

/*
#cgo linux LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>

// Workers already fill the cores, and Tesseract's OpenMP threads would spin against them. The
// setting is per thread, and not every Tesseract is built with OpenMP.
static void stay_on_this_thread(void) {
	void (*limit)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "omp_set_max_active_levels");
	if (limit) limit(0);
}
*/
import "C"

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"sync"

	"github.com/otiai10/gosseract/v2"
)

var builtIn = adapter{describeLibrary, startLibrary}

// loading is held while a client loads its languages, for which gosseract redirects stderr.
var loading sync.Mutex

// library is Tesseract linked into this process.
type library struct {
	client *gosseract.Client
	busy   sync.Mutex // held while Tesseract runs, which it does beyond a time limit
}

func describeLibrary(context.Context) (version string, languages []string, err error) {
	loading.Lock()
	defer loading.Unlock()
	languages, err = gosseract.GetAvailableLanguages()
	return gosseract.Version(), languages, err
}

func startLibrary(options Options, _ string) (engine, error) {
	loading.Lock()
	defer loading.Unlock()
	l := &library{client: gosseract.NewClient()}
	err := errors.Join(
		l.client.SetLanguage(options.Languages...),
		l.client.SetVariable("tessedit_pageseg_mode", strconv.Itoa(options.segmentation())),
		l.client.DisableOutput())
	if err == nil {
		_, err = l.hocr([]byte("P5 1 1 255\n\xff")) // gosseract loads the languages at its first image
	}
	if err != nil {
		return nil, errors.Join(err, l.client.Close())
	}
	return l, nil
}

func (l *library) hocr(pnm []byte) (string, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	C.stay_on_this_thread()
	if err := l.client.SetImageFromBytes(pnm); err != nil {
		return "", err
	}
	return l.client.HOCRText()
}

func (l *library) recognise(ctx context.Context, pnm []byte) (string, error) {
	var hocr string
	done := make(chan error, 1)
	l.busy.Lock()
	go func() { // gosseract cannot be interrupted, only left behind
		var err error
		hocr, err = l.hocr(pnm)
		l.busy.Unlock()
		done <- err
	}()
	select {
	case err := <-done:
		return hocr, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (l *library) close() error {
	if !l.busy.TryLock() {
		return nil // freeing the client under a call that was left behind would crash
	}
	return l.client.Close()
}
