package device

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ebitengine/purego"
)

// driverLibrary is NVIDIA's, which numbers only the GPUs that this process may use.
var driverLibrary = "libcuda.so.1"

// A card is a GPU, with its compute capability.
type card struct {
	name         string
	major, minor int32
}

// firstWithBF16 is the generation that brought bf16 and cuDNN's attention.
const firstWithBF16 = 8

// oldestCard returns the GPU that can do least. Without an answer from the driver it reports false,
// and XLA is left to say what is wrong.
func oldestCard() (oldest card, found bool) {
	library, err := purego.Dlopen(driverLibrary, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return card{}, false
	}
	var (
		start     func(flags uint32) int32
		get       func(device *int32, number int32) int32
		attribute func(value *int32, which, device int32) int32
		name      func(text *byte, size, device int32) int32
	)
	for symbol, function := range map[string]any{"cuInit": &start, "cuDeviceGet": &get, "cuDeviceGetAttribute": &attribute, "cuDeviceGetName": &name} {
		address, err := purego.Dlsym(library, symbol)
		if err != nil {
			return card{}, false
		}
		purego.RegisterFunc(function, address)
	}
	const success, capabilityMajor, capabilityMinor = 0, 75, 76 // from cuda.h
	if start(0) != success {
		return card{}, false
	}
	for number, device := int32(0), int32(0); get(&device, number) == success; number++ {
		var c card
		var text [256]byte
		if attribute(&c.major, capabilityMajor, device)|attribute(&c.minor, capabilityMinor, device)|name(&text[0], int32(len(text)), device) != success {
			return card{}, false
		}
		if c.name, _, _ = strings.Cut(string(text[:]), "\x00"); !found || c.major < oldest.major {
			oldest, found = c, true
		}
	}
	return oldest, found
}

func (c card) String() string {
	return fmt.Sprintf("%s (compute capability %d.%d)", c.name, c.major, c.minor)
}

// versionsBeside names the releases of the plugin and of cuDNN that pip has installed together.
func versionsBeside(plugin string) string {
	version := func(pattern string) string {
		found := firstMatch(filepath.Join(filepath.Dir(plugin), "..", "..", pattern+"-*.dist-info"))
		if _, number, ok := strings.Cut(filepath.Base(found), "-"); ok {
			return strings.TrimSuffix(number, ".dist-info")
		}
		return "of unknown version"
	}
	return fmt.Sprintf("plugin %s, cuDNN %s", version("jax_cuda*_pjrt"), version("nvidia_cudnn_cu*"))
}
