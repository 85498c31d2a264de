package checkpoint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/internal/testenv"
)

func FuzzConfig(f *testing.F) {
	f.Add(testenv.Must(os.ReadFile("builtin/config.json")), []byte("{}"))
	f.Add([]byte(`{"model_type": "vit_mae", "image_size": [16, 8464]}`), []byte(`{"image_mean": 0.5, "image_std": [1, 2, 3], "do_rescale": false}`))
	f.Add([]byte(`{"model_type": "bert", "architectures": ["BertForSequenceClassification"], "id2label": {"0": "no", "1": "yes"}}`), []byte("{}"))
	f.Add([]byte(`{"model_type": "mistral", "sliding_window": 8, "num_key_value_heads": 2, "eos_token_id": [1, 2]}`), []byte("{}"))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, config, preprocessor []byte) {
		testenv.Check(t, os.WriteFile(filepath.Join(folder, configName), config, 0o600))
		testenv.Check(t, os.WriteFile(filepath.Join(folder, preprocessorName), preprocessor, 0o600))
		if _, err := readConfig(folder); err != nil && !strings.Contains(err.Error(), folder) {
			t.Errorf("%q names no file", err)
		}
	})
}
