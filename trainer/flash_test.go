//go:build cgo

package trainer

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/klog/v2"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
)

// cudaGraph returns the StableHLO of a preset's training step as a GPU would get it. go-xla goes by
// a plugin's name, so the CPU's stands in, and fails only when it is asked to compile.
func cudaGraph(t *testing.T, name string, sample feed.Sample) string {
	plugins, _ := filepath.Glob("../.venv/lib/python3*/site-packages/xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so")
	testenv.Need(t, len(plugins) > 0, "xla-cpu-pjrt")
	plugin, _ := filepath.Abs(plugins[0])
	alias := filepath.Join(t.TempDir(), "cuda.so")
	testenv.Check(t, os.Symlink(plugin, alias))
	t.Setenv("FOXING_PJRT_PLUGIN", alias)
	t.Setenv("XLA_FLAGS", "--xla_disable_all_hlo_passes") // or it optimises at length before it fails
	d, err := device.Open(device.Options{Kind: "cuda", Replicas: 1})
	testenv.Check(t, err)
	defer d.Close()

	var log bytes.Buffer
	defer klog.CaptureState().Restore()
	flags := flag.NewFlagSet("klog", flag.PanicOnError)
	klog.InitFlags(flags)
	testenv.Check(t, flags.Parse([]string{"-vmodule=executable=2", "-logtostderr=false"}))
	klog.SetOutput(&log)

	p, err := preset.Load(name)
	testenv.Check(t, err)
	c := p.Network // with all its layers and heads, but narrow
	c.Width, c.Inner, c.DecoderWidth, c.DecoderInner, c.TextInner, c.Vocabulary = 8*c.Heads, 8, 8*c.DecoderHeads, 8, 8, 99
	c.Dropout = p.Pretrain.Dropout
	goal := objective.ForPretraining(c, 0, objective.Few)
	learner, err := learn.New(d, goal, p.Pretrain.Settings, 0, learn.State{Weights: goal.Layout().Initial(0)})
	testenv.Check(t, err)
	batch, err := inference.Upload(d, goal, []feed.Sample{sample})
	testenv.Check(t, err)
	_, err = learner.Step([][]device.Array{batch})
	t.Logf("compiling: %.300v", err)
	klog.Flush()
	return log.String()
}

func TestEveryLayerOnAGPUHasFlashAttentionAndBF16Products(t *testing.T) {
	strip := feed.Sample{Image: page.NewImage(8176, 16, 1), Labels: feed.Labels{TextPatches: 300, Tokens: []int32{1, 2, 3}}}
	for _, test := range []struct {
		name           string
		sample         feed.Sample
		layers, padded int
	}{
		{"phd", feed.Sample{Image: page.NewImage(368, 368, 1)}, 12 + 8, 0},
		{"ptp", strip, 12 + 8 + 12, 12 + 8},
		{"screenshot-lm", strip, 24, 0},
	} {
		graph := cudaGraph(t, test.name, test.sample)
		forward, backward := strings.Count(graph, `fmhaSoftmax"`), strings.Count(graph, `fmhaSoftmaxBackward"`)
		if forward != test.layers || backward != test.layers {
			t.Errorf("%s has %d flash calls forward and %d backward, not %d", test.name, forward, backward, test.layers)
		}
		// Keys and values are guarded on their way in, and their gradients on the way out.
		guards := len(regexp.MustCompile(`stablehlo.select.*-> tensor<1x\d+x\d+x8xbf16>`).FindAllString(graph, -1))
		if guards < 4*test.padded {
			t.Errorf("%s guards its padded keys in %d places, not %d", test.name, guards, 4*test.padded)
		}
		products := strings.Split(graph, `"stablehlo.dot_general"`)[1:]
		for _, product := range products {
			_, signature, _ := strings.Cut(product, "} : (")
			if operands, _, _ := strings.Cut(signature, ")"); strings.Count(operands, "xbf16>") != 2 {
				t.Fatalf("%s multiplies %s", test.name, operands)
			}
		}
		if len(products) < 18*test.layers {
			t.Errorf("%s has only %d products", test.name, len(products))
		}
	}
}
