package hub_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"foxing/internal/hub"
)

func ExampleFolder() {
	fmt.Println(hub.Folder(context.Background(), ".", hub.Required("absent.go", "hub.go"), hub.Optional("absent.json")))
	// Output: . <nil>
}

func TestLocalFaultsAreNamed(t *testing.T) {
	t.Chdir("..")
	for model, want := range map[string]string{
		"hub":        "hub: it has no model.safetensors or model.bin",
		"hub/hub.go": "is a file",
		"hub/typo":   "hub/typo: no such file", // has the form of a name on the hub
	} {
		if _, err := hub.Folder(t.Context(), model, hub.Required("model.safetensors", "model.bin")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", model, err, want)
		}
	}
}
