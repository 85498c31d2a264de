package vips

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// ErrMissing is returned by every function of this package where libvips cannot be loaded.
var ErrMissing = errors.New("reading images needs libvips 8.12 or later; install it with " +
	"`apt install libvips42`, `brew install vips` or `conda install -c conda-forge libvips`, or install Foxing with pip")

// object is a pointer to a GObject: an image, a region or an operation.
type object uintptr

// gValue has the size of GLib's GValue: a type and two words of data.
type gValue [3]uint64

// c holds the C functions. None is variadic, since Apple's arm64 passes such arguments in a way
// that purego cannot; operations are therefore built by name and property.
var c struct {
	init           func(program string) int32
	version        func(part int32) int32
	setConcurrency func(threads int32)
	setCacheMax    func(operations int32)
	errors         func() string
	clearErrors    func()

	newOperation  func(name string) object
	setFromString func(operation object, options string) int32
	build         func(operation *object) int32
	unrefOutputs  func(operation object)

	imageType                    func() uintptr
	width, height, bands, format func(image object) int32
	interpretation               func(image object) int32
	hasAlpha, orientation        func(image object) int32
	pages                        func(image object) int32
	xResolution, yResolution     func(image object) float64
	newSource                    func(descriptor int32) object
	sourceType                   func() uintptr
	newRegion                    func(image object) object
	fetch                        func(region object, left, top, width, height int32, size *uintptr) unsafe.Pointer

	unref       func(object)
	free        func(unsafe.Pointer)
	initValue   func(value *gValue, kind uintptr)
	unsetValue  func(value *gValue)
	setObject   func(value *gValue, o object)
	dupObject   func(value *gValue) object
	setProperty func(o object, name string, value *gValue)
	getProperty func(o object, name string, value *gValue)
	setLogger   func(domain string, levels int32, handler, data uintptr) uint32
}

// Available loads libvips, once, and returns [ErrMissing] where it is not installed.
func Available() error { return loaded() }

var loaded = sync.OnceValue(func() error { return load(append(libraryNames("vips", 42), fromWheel()...)) })

func load(names []string) error {
	symbol, err := openLibrary(names)
	if err != nil {
		return fmt.Errorf("%w (%w)", ErrMissing, err)
	}
	err = bind(symbol, map[string]any{
		"vips_init": &c.init, "vips_version": &c.version,
		"vips_concurrency_set": &c.setConcurrency, "vips_cache_set_max": &c.setCacheMax,
		"vips_error_buffer": &c.errors, "vips_error_clear": &c.clearErrors,
		"vips_operation_new": &c.newOperation, "vips_object_set_from_string": &c.setFromString,
		"vips_cache_operation_buildp": &c.build, "vips_object_unref_outputs": &c.unrefOutputs,
		"vips_image_get_type": &c.imageType, "vips_image_get_n_pages": &c.pages,
		"vips_image_get_width": &c.width, "vips_image_get_height": &c.height,
		"vips_image_get_bands": &c.bands, "vips_image_get_format": &c.format,
		"vips_image_guess_interpretation": &c.interpretation,
		"vips_image_hasalpha":             &c.hasAlpha, "vips_image_get_orientation": &c.orientation,
		"vips_image_get_xres": &c.xResolution, "vips_image_get_yres": &c.yResolution,
		"vips_source_new_from_descriptor": &c.newSource, "vips_source_get_type": &c.sourceType,
		"vips_region_new": &c.newRegion, "vips_region_fetch": &c.fetch,
		"g_object_unref": &c.unref, "g_free": &c.free,
		"g_value_init": &c.initValue, "g_value_unset": &c.unsetValue,
		"g_value_set_object": &c.setObject, "g_value_dup_object": &c.dupObject,
		"g_object_set_property": &c.setProperty, "g_object_get_property": &c.getProperty,
		"g_log_set_handler": &c.setLogger,
	})
	if err != nil {
		return fmt.Errorf("%w (%w)", ErrMissing, err)
	}
	if major, minor := c.version(0), c.version(1); major == 8 && minor < 12 {
		return fmt.Errorf("%w (found 8.%d)", ErrMissing, minor)
	}
	if c.init("foxing") != 0 {
		return fmt.Errorf("starting libvips: %s", c.errors())
	}
	limitArenas(symbol("mallopt"))
	c.setConcurrency(1) // the callers are already parallel
	c.setCacheMax(0)    // no file is read twice

	const warnings = 1<<4 | 1<<6 // G_LOG_LEVEL_WARNING and G_LOG_LEVEL_INFO, at which Poppler reports bad data
	handler := purego.NewCallback(onWarning)
	for _, domain := range []string{"VIPS", "Poppler"} {
		c.setLogger(domain, warnings, handler, 0)
	}
	return nil
}

// convert runs one operation after another on an image. Each is a name, a space and its options.
func convert(image object, operations ...string) (_ object, err error) {
	for _, operation := range operations {
		name, options, _ := strings.Cut(operation, " ")
		image, err = run(name, image, options)
		if err != nil {
			return 0, err
		}
	}
	return image, nil
}

// limitArenas stops glibc from keeping freed memory for every thread that a goroutine has run on.
func limitArenas(mallopt uintptr) {
	const arenaMax = ^uintptr(7) // M_ARENA_MAX is -8
	if mallopt != 0 {
		purego.SyscallN(mallopt, arenaMax, uintptr(runtime.GOMAXPROCS(0)))
	}
}

// run builds one operation and returns its output image. The input is an open file or an image;
// an image is released.
func run(name string, input any, options string) (object, error) {
	if image, ok := input.(object); ok {
		defer c.unref(image)
	}
	operation := c.newOperation(name)
	if operation == 0 {
		return 0, fmt.Errorf("the installed libvips was built without %s; those of apt, brew and conda-forge have it", strings.TrimSuffix(name, "_source"))
	}
	defer func() {
		c.unrefOutputs(operation)
		c.unref(operation)
	}()

	var in, out gValue
	switch input := input.(type) {
	case *os.File:
		if _, err := input.Seek(0, io.SeekStart); err != nil { // libvips' copy of the handle shares its position
			return 0, err
		}
		source := c.newSource(int32(input.Fd()))
		if source == 0 {
			return 0, errFailed
		}
		defer c.unref(source)
		c.initValue(&in, c.sourceType())
		c.setObject(&in, source)
		c.setProperty(operation, "source", &in)
	case object:
		c.initValue(&in, c.imageType())
		c.setObject(&in, input)
		c.setProperty(operation, "in", &in)
	}
	c.unsetValue(&in)
	if options != "" && c.setFromString(operation, options) != 0 || c.build(&operation) != 0 {
		return 0, errFailed
	}
	c.initValue(&out, c.imageType())
	defer c.unsetValue(&out)
	c.getProperty(operation, "out", &out)
	return c.dupObject(&out), nil
}
