//go:build !gosseract

package ocr

var builtIn = adapter{describeProgram, startProgram}
