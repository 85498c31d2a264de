// Package page defines the value that flows through every pipeline: pixels, the words and lines
// on them, and the grid of patches that a model sees.
//
// Coordinates are pixels with the origin at the top left corner of the image, so the pixel in
// column x covers x to x+1.
package page
