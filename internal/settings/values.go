package settings

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
)

// Values returns a struct's settings under the keys that a file gives them, for a manifest. It
// leaves out those that are zero, so a key that a later version adds changes nothing until it is
// used, and of an absolute path it keeps only the last name.
func Values(of any) map[string]any {
	values := map[string]any{}
	addMembers(values, reflect.ValueOf(of))
	return values
}

func addMembers(values map[string]any, of reflect.Value) {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Interface {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct {
		return
	}
	for i := range of.NumField() {
		about, member := of.Type().Field(i), of.Field(i)
		name, options, _ := strings.Cut(about.Tag.Get("yaml"), ",")
		switch {
		case member.IsZero():
		case options == "inline", member.Kind() == reflect.Interface: // the further keys of a Variant
			addMembers(values, member)
		case !about.IsExported() || name == "-":
		case name == "":
			values[strings.ToLower(about.Name)] = plain(member)
		default:
			values[name] = plain(member)
		}
	}
}

// plain copies a value without Interface, which is refused below an unexported field.
func plain(value reflect.Value) any {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		return plain(value.Elem())
	case reflect.Struct:
		members := map[string]any{}
		addMembers(members, value)
		return members
	case reflect.Map:
		members := map[string]any{}
		for key, member := range value.Seq2() {
			members[fmt.Sprint(key)] = plain(member)
		}
		return members
	case reflect.Slice, reflect.Array:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = plain(value.Index(i))
		}
		return items
	case reflect.String:
		if filepath.IsAbs(value.String()) {
			return filepath.Base(value.String())
		}
		return value.String()
	case reflect.Bool:
		return value.Bool()
	}
	switch {
	case value.CanInt():
		return value.Int()
	case value.CanUint():
		return value.Uint()
	case value.CanFloat():
		return value.Float()
	}
	return nil
}
