// Package ocr reads images with Tesseract, aligns what it read to a known text, and measures error
// rates.
//
// A [Reader] turns an image into words with boxes. [Align] lays a whole transcription over such
// words, so that any range of it can be located on the image, and [Find] looks for a phrase.
//
// Tesseract runs as a program, or is linked in through gosseract under the build tag gosseract.
package ocr
