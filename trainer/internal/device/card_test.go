//go:build cgo

package device

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"foxing/internal/testenv"
)

// pretendedDriver has a new card, and then one of the generation that it is compiled for.
const pretendedDriver = `#include <string.h>
int cuInit(unsigned flags) { return 0; }
int cuDeviceGet(int *device, int number) { *device = number; return number < 2 ? 0 : 101; }
int cuDeviceGetAttribute(int *value, int which, int device) { *value = which != 75 ? 5 : device ? MAJOR : 9; return 0; }
int cuDeviceGetName(char *name, int size, int device) { strcpy(name, device ? "Older" : "Newer"); return 0; }`

func TestTheOldestCardDecidesThePrecision(t *testing.T) {
	cpuPlugins, _ := filepath.Glob("../../../.venv/lib/python3*/site-packages/" + cpuPlugin)
	testenv.Need(t, len(cpuPlugins) > 0, "xla-cpu-pjrt")
	standIn, drivers := testenv.Must(filepath.Abs(cpuPlugins[0])), map[int]string{}
	for _, major := range []int{7, 8} {
		drivers[major] = filepath.Join(t.TempDir(), "driver.so")
		compile := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", fmt.Sprint("-DMAJOR=", major), "-o", drivers[major], "-xc", "-")
		compile.Stdin = strings.NewReader(pretendedDriver)
		testenv.Check(t, compile.Run())
	}
	defer func(real string) { driverLibrary = real }(driverLibrary)
	packages := pretendGPU(t)
	for _, folder := range []string{"jax_plugins/xla_cuda13", "jax_cuda13_pjrt-0.12.2.dist-info", "nvidia_cudnn_cu13-9.15.1.9.dist-info"} {
		testenv.Check(t, os.MkdirAll(filepath.Join(packages, folder), 0o777))
	}
	testenv.Check(t, os.Symlink(standIn, filepath.Join(packages, "jax_plugins/xla_cuda13/xla_cuda_plugin.so")))

	for major, precision := range map[int]string{7: "f32", 8: "bf16"} {
		driverLibrary = drivers[major]
		d, err := Open(Options{Replicas: 1})
		testenv.Check(t, err)
		want := fmt.Sprintf("Older (compute capability %d.5), plugin 0.12.2, cuDNN 9.15.1.9, %s", major, precision)
		if d.Close(); d.String() != want {
			t.Errorf("the device is %q, want %q", d, want)
		}
	}
	driverLibrary = drivers[7]
	if _, err := Open(Options{Precision: "bf16"}); err == nil || !strings.Contains(err.Error(), "Older (compute capability 7.5) is too old") {
		t.Errorf("asking an old card for bf16: %v", err)
	}
}
