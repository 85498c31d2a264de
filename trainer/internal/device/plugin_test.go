package device

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/internal/testenv"
)

// pretendGPU gives the test a GPU, and a virtual environment as the only place to find plugins in.
func pretendGPU(t *testing.T) (sitePackages string) {
	folder, real := t.TempDir(), gpuFiles
	gpuFiles = []string{folder}
	t.Cleanup(func() { gpuFiles = real })
	t.Chdir(folder)
	for name, value := range map[string]string{
		"VIRTUAL_ENV": folder, "CONDA_PREFIX": "", "PATH": "", "CUDA_VISIBLE_DEVICES": "0", "XLA_FLAGS": "", pluginVariable: "",
	} {
		t.Setenv(name, value)
	}
	return filepath.Join(folder, "lib/python3.12/site-packages")
}

func TestAnUnusableGPUIsAnErrorWithTheInstallLine(t *testing.T) {
	plugin := filepath.Join(pretendGPU(t), "jax_plugins/xla_cuda13/xla_cuda_plugin.so")
	if _, err := Open(Options{}); err == nil || !strings.Contains(err.Error(), cudaInstall) {
		t.Errorf("without a plugin: %v", err)
	}
	if err := os.MkdirAll(filepath.Dir(plugin), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(plugin, []byte("not a library"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(Options{}); err == nil || !strings.Contains(err.Error(), plugin) || !strings.Contains(err.Error(), cudaInstall) {
		t.Errorf("with a broken plugin: %v", err)
	}
}

func TestTheWorkingFolderSuppliesNoCode(t *testing.T) {
	pretendGPU(t)
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("CUDA_HOME", "")
	planted := filepath.Join(".venv/lib/python3.12/site-packages", cpuPlugin)
	testenv.Check(t, os.MkdirAll(filepath.Dir(planted), 0o777))
	testenv.Check(t, os.WriteFile(planted, nil, 0o666))
	testenv.Check(t, os.MkdirAll("nvvm/libdevice", 0o777))
	if path, err := findPlugin(cpuPlugin, cpuInstall); err == nil {
		t.Errorf("%s would be loaded", path)
	}
	if folder := cudaFolder("/absent/a/b/plugin.so"); folder == "." {
		t.Error("the compiler would come from the working folder")
	}
}

func TestAHiddenGPULeavesTheCPU(t *testing.T) {
	pretendGPU(t)
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	d, err := Open(Options{})
	if err != nil || d.GPU {
		t.Fatalf("got %v, %v", d, err)
	}
	d.Close()
}

func TestTheCPUTakesBatchesOfAnyShape(t *testing.T) {
	d, err := Open(Options{Kind: "cpu"})
	testenv.Check(t, err)
	defer d.Close()
	if !d.CompilesQuickly() {
		t.Error("batches would be padded as for XLA")
	}
}
