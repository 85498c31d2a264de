package vips

import "syscall"

// libraryNames lists libvips and its GLib, since Windows finds a symbol only in the DLL that exports it.
func libraryNames() []string {
	return []string{"libvips-42.dll", "libgobject-2.0-0.dll", "libglib-2.0-0.dll"}
}

// openLibrary loads all of names. The function that it returns gives the address of a symbol, or 0.
func openLibrary(names []string) (func(string) uintptr, error) {
	var libraries []syscall.Handle
	for _, name := range names {
		library, err := syscall.LoadLibrary(name)
		if err != nil {
			return nil, err
		}
		libraries = append(libraries, library)
	}
	return func(symbol string) uintptr {
		for _, library := range libraries {
			if address, err := syscall.GetProcAddress(library, symbol); err == nil {
				return address
			}
		}
		return 0
	}, nil
}
