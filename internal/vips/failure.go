package vips

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// errFailed means that a call failed and left its reason in libvips' error buffer.
var errFailed = errors.New("libvips failed")

// messages guards libvips' one error buffer and one log, which all threads write to.
var messages sync.RWMutex

// damaged matches the warnings after which libtiff and Poppler go on, and make up the rest of a page.
var damaged = regexp.MustCompile(`Premature EO[LF]|Line length mismatch|premature end of data|` +
	`(Bad|Invalid|Unexpected).* (CCITTFax|JBIG2|flate|LZW) stream|CCITTFax row is wrong length`)

// lastDamage is the latest such warning about any file.
var lastDamage atomic.Pointer[string]

// onWarning is a GLogFunc. It keeps quiet, since warnings about unknown TIFF tags would flood stderr.
func onWarning(_, _ uintptr, message *byte, _ uintptr) uintptr {
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(message), length)) != 0 {
		length++
	}
	if text := unsafe.Slice(message, length); damaged.Match(text) {
		lastDamage.Store(new(string(text)))
	}
	return 0
}

// explained runs work, in parallel with other callers. If a libvips call fails or warns of damage
// meanwhile, work runs again alone, so that the verdict is about this file and no other.
func explained(work func() error) error {
	messages.RLock()
	before := lastDamage.Load()
	err := work()
	doubtful := errors.Is(err, errFailed) || lastDamage.Load() != before
	messages.RUnlock()
	if !doubtful {
		return err
	}

	messages.Lock()
	defer messages.Unlock()
	c.clearErrors()
	lastDamage.Store(nil)
	err = work()
	reason, _, _ := strings.Cut(strings.TrimSpace(c.errors()), "\n")
	if damage := lastDamage.Load(); damage != nil {
		reason = *damage
	} else if !errors.Is(err, errFailed) {
		return err
	}
	return errors.New(strings.TrimSuffix("corrupt or truncated: "+reason, ": "))
}
