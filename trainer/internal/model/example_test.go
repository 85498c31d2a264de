package model_test

import (
	"fmt"

	"foxing/internal/testenv"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/preset"
)

func ExampleNewMAE() {
	network := model.NewMAE(testenv.Must(preset.Load("phd")).Network)
	for _, tensor := range network.Tensors[:3] {
		fmt.Println(tensor.Name, tensor.Shape)
	}
	// Output:
	// vit.embeddings.patch_embeddings.projection.weight [768 3 16 16]
	// vit.encoder.layer.0.attention.attention.query.weight [768 768]
	// vit.encoder.layer.0.attention.attention.key.weight [768 768]
}
