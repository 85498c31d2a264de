package text

import (
	"os"
	"path/filepath"
	"testing"

	"foxing/internal/testenv"
)

func FuzzRecipe(f *testing.F) {
	f.Add(`[{"type": "sentence_transformers.models.Pooling"}]`, `{"max_seq_length": 256}`, `{"prompts": {"query": "q: "}}`, `{"pooling_mode_cls_token": true}`)
	folder := f.TempDir()
	testenv.Check(f, os.Mkdir(filepath.Join(folder, filepath.Dir(poolingName)), 0o700))
	f.Fuzz(func(t *testing.T, modules, settings, prompts, pooling string) {
		for name, text := range map[string]string{modulesName: modules, settingsName: settings, promptsName: prompts, poolingName: pooling} {
			testenv.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
		const maxTokens = 512
		if r, err := readRecipe(folder, maxTokens); err == nil && (r.limit < 1 || r.limit > maxTokens) {
			t.Errorf("the limit is %d tokens", r.limit)
		}
	})
}
