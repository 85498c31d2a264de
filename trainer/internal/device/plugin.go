package device

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"

	"foxing/internal/option"
)

// pluginVariable names a PJRT plugin file that is used in place of searching for one.
const pluginVariable = "FOXING_PJRT_PLUGIN"

const (
	cudaPlugin  = "jax_plugins/xla_cuda*/xla_cuda_plugin.so"
	cudaInstall = `pip install "jax-cuda13-plugin[with-cuda]"`
	cpuPlugin   = "xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so"
	cpuInstall  = "pip install xla-cpu-pjrt"
)

// gpuFiles matches one file for each NVIDIA GPU that this process may open; the second is WSL's.
var gpuFiles = []string{"/dev/nvidia[0-9]*", "/usr/lib/wsl/lib/libcuda.so.1"}

func hasGPU() bool {
	if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set && (visible == "" || visible == "-1") {
		return false
	}
	return firstMatch(gpuFiles...) != ""
}

// firstMatch returns a file that fits the first pattern that any fits: of several, the last by
// name, which is the newest version.
func firstMatch(patterns ...string) string {
	for _, pattern := range patterns {
		if matches, _ := filepath.Glob(pattern); len(matches) > 0 {
			return matches[len(matches)-1]
		}
	}
	return ""
}

// findPlugin looks for a plugin where pip would have put it.
func findPlugin(pattern, install string) (string, error) {
	if path := os.Getenv(pluginVariable); path != "" {
		if _, err := os.Stat(path); err != nil {
			return "", fmt.Errorf("%s: %w", pluginVariable, err)
		}
		return filepath.Abs(path)
	}
	for _, folder := range sitePackages() {
		if path := firstMatch(filepath.Join(folder, pattern)); path != "" {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("no PJRT plugin is installed; install it with: " + install)
}

// sitePackages returns patterns for the package folders of the Python environments that the user has
// chosen, and of the checkout that the program was built in. The working folder has no say, since
// it may be anyone's and a plugin is code.
func sitePackages() []string {
	environments := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	if self, err := os.Executable(); err == nil && filepath.Base(filepath.Dir(self)) == "bin" {
		environments = append(environments, filepath.Join(filepath.Dir(self), "..", ".venv"))
	}
	var folders []string
	for _, environment := range environments {
		if environment != "" {
			folders = append(folders, filepath.Join(environment, "lib", "python3*", "site-packages"))
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	python := exec.CommandContext(ctx, "python3", "-c", `import sys; print(*sys.path, sep="\n")`)
	python.Dir = "/"
	paths, _ := python.Output() // without a Python, the environments above are all there is
	return append(folders, strings.FieldsFunc(string(paths), func(r rune) bool { return r == '\n' })...)
}

// cudaFolder returns the folder that holds the parts of the CUDA compiler that XLA calls on.
func cudaFolder(plugin string) string {
	wheels := filepath.Join(filepath.Dir(plugin), "..", "..", "nvidia")
	folders := []string{filepath.Join(wheels, "*"), os.Getenv("CUDA_HOME"), "/usr/local/cuda"}
	if nvcc, err := exec.LookPath("nvcc"); err == nil {
		folders = append(folders, filepath.Join(filepath.Dir(nvcc), ".."))
	}
	for _, folder := range folders {
		if path := firstMatch(filepath.Join(folder, "nvvm", "libdevice")); folder != "" && path != "" {
			return filepath.Join(path, "..", "..")
		}
	}
	return ""
}

func (d *Device) openCUDA(precision string) error {
	plugin, err := findPlugin(cudaPlugin, cudaInstall)
	if err != nil {
		return option.Errorf("cannot use the GPU: %w (or pass {Device|--device} cpu)", err)
	}
	d.Name, d.GPU, d.DType = "CUDA", true, dtypes.BFloat16
	if oldest, found := oldestCard(); found {
		if d.Name = oldest.String(); oldest.major < firstWithBF16 {
			d.DType = dtypes.Float32 // which also keeps attention out of cuDNN
		}
	}
	if precision == "bf16" && d.DType != dtypes.BFloat16 {
		return option.Errorf("%s is too old for bf16; leave out {Precision|--precision}", d.Name)
	}
	d.Name += ", " + versionsBeside(plugin)
	flags := cudaFlags
	if folder := cudaFolder(plugin); folder != "" {
		flags += " --xla_gpu_cuda_data_dir=" + folder
	}
	// go-xla would look for CUDA only where its own installer puts it. The user's flags come last and win.
	err = errors.Join(os.Setenv("GOPJRT_CUDA_CHECKS", "0"), os.Setenv("XLA_FLAGS", flags+" "+os.Getenv("XLA_FLAGS")))
	if err != nil {
		return err
	}
	// TF32 would round f32 products to 10 bits, and f32 is what users pick to get exact results.
	d.backend, err = openXLA(plugin+",tf32=false,memory_fraction=0.92", nil)
	if err != nil {
		return option.Errorf("cannot use the GPU through %s: %w\nCheck the driver with nvidia-smi and install "+
			"the libraries with: %s (or pass {Device|--device} cpu)", plugin, err, cudaInstall)
	}
	return nil
}

// cudaFlags tune XLA's compiler for transformers. It aborts on a flag that it does not know, so
// these are all of long standing.
const cudaFlags = "--xla_gpu_enable_triton_gemm=false" + // cuBLAS is as fast, and spares a minute's search
	" --xla_gpu_dot_merger_threshold_mb=0" + // attention needs queries, keys and values apart
	" --xla_allow_excess_precision=false" // or gradients that we round to bf16 are stored in f32 as well

func openXLACPU(replicas int) (compute.Backend, error) {
	plugin, err := findPlugin(cpuPlugin, cpuInstall)
	if err != nil {
		return nil, err
	}
	return openXLA(plugin, map[string]any{"cpu_device_count": int64(replicas)})
}
