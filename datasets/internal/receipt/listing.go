package receipt

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"foxing/internal/files"
)

// Listing names the files of a shard that is a folder, with their hashes as sha256sum writes them.
// The receipt vouches for this list. Whatever else lies in the folder is the user's: Tesseract's
// training, for one, leaves its own files beside the lines.
const Listing = ".sha256"

// EachListed visits the files of a listing in the order of their rows.
func EachListed(listing files.Place, visit func(name, hash string) error) error {
	file, err := listing.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Scan() && lines.Err() == nil { // after an error, the scanner still offers the broken line
		hash, name, ok := strings.Cut(lines.Text(), "  ")
		if !ok || len(hash) != hex.EncodedLen(sha256.Size) || !filepath.IsLocal(name) || name != filepath.Base(name) {
			return fmt.Errorf("%s is damaged", listing)
		}
		if err := visit(name, hash); err != nil {
			return err
		}
	}
	return lines.Err()
}

// checkListed says what is wrong with the first file of a shard's folder that is not as listed.
func checkListed(folder files.Place, shard File) error {
	listing := filepath.Join(shard.Name, Listing)
	if err := checkHash(folder, listing, shard.SHA256); err != nil {
		return err
	}
	return EachListed(folder.Join(listing), func(name, hash string) error {
		return checkHash(folder, filepath.Join(shard.Name, name), hash)
	})
}
