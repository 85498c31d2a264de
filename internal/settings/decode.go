package settings

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Variant is a struct whose keys depend on the value of one of them.
type Variant interface {
	// VariantKey names the key that decides.
	VariantKey() string
	// Choose is given that key's value and returns a pointer to the struct for the further keys.
	Choose(name string) (any, error)
}

// field is the place for one key's value.
type field struct {
	value reflect.Value
	tag   reflect.StructTag
}

func decode(node *yaml.Node, into reflect.Value, key string) error {
	if err := fill(node, into, key); err != nil {
		return locate(node, key, err)
	}
	return locate(node, key, validate(into.Addr().Interface()))
}

func validate(value any) error {
	if checked, ok := value.(interface{ Validate() error }); ok {
		return checked.Validate()
	}
	return nil
}

func fill(node *yaml.Node, into reflect.Value, key string) error {
	if isNull(node) {
		switch into.Kind() {
		case reflect.Slice, reflect.Map, reflect.Pointer, reflect.String:
			into.SetZero()
			return nil
		default:
			return errors.New("the value is missing")
		}
	}
	switch custom := into.Addr().Interface().(type) {
	case yaml.Unmarshaler:
		return custom.UnmarshalYAML(node)
	case encoding.TextUnmarshaler:
		return node.Decode(custom)
	}
	switch into.Kind() {
	case reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		return decode(node, into.Elem(), key)
	case reflect.Struct:
		return fillStruct(node, into)
	case reflect.Slice, reflect.Array:
		return fillList(node, into, key)
	default:
		return fillScalar(node, into)
	}
}

func fillList(node *yaml.Node, into reflect.Value, key string) error {
	if node.Kind != yaml.SequenceNode {
		return mismatch(node, "a list")
	}
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
	}
	if into.Len() != len(node.Content) {
		return fmt.Errorf("expected %d values, found %d", into.Len(), len(node.Content))
	}
	for i, item := range node.Content {
		if err := decode(item, into.Index(i), key); err != nil {
			return err
		}
	}
	return nil
}

func fillScalar(node *yaml.Node, into reflect.Value) error {
	err := node.Decode(into.Addr().Interface())
	switch {
	case into.CanInt() || into.CanUint():
		// The YAML library would drop a fraction in silence.
		var exact float64
		if err != nil || isNull(node) || node.Decode(&exact) != nil || exact != math.Trunc(exact) {
			return mismatch(node, "a whole number")
		}
	case into.CanFloat() && (err != nil || isNull(node) || math.IsNaN(into.Float()) || math.IsInf(into.Float(), 0)):
		return mismatch(node, "a number such as 0.5")
	case err != nil && into.Kind() == reflect.Bool:
		return mismatch(node, "true or false")
	case err != nil && into.Kind() == reflect.String:
		return mismatch(node, "text")
	}
	return err
}

func fillStruct(node *yaml.Node, into reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return mismatch(node, "keys with values")
	}
	fields := map[string]field{}
	collectFields(into, fields)
	var chosen any
	if variant, ok := into.Addr().Interface().(Variant); ok {
		var err error
		if chosen, err = choose(node, variant); err != nil {
			return err
		}
		collectFields(reflect.ValueOf(chosen).Elem(), fields)
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		target, known := fields[key.Value]
		if !known {
			return locate(key, "", Unknown("key", key.Value, slices.Sorted(maps.Keys(fields))))
		}
		if line, twice := seen[key.Value]; twice {
			return errorAt(key, "%s is already set on line %d", key.Value, line)
		}
		seen[key.Value] = key.Line
		if err := decode(value, target.value, key.Value); err != nil {
			return err
		}
		if err := target.checkLimits(); err != nil {
			return locate(value, key.Value, err)
		}
	}
	return validate(chosen)
}

func choose(node *yaml.Node, variant Variant) (any, error) {
	wanted := variant.VariantKey()
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == wanted {
			chosen, err := variant.Choose(pair[1].Value)
			return chosen, locate(pair[1], "", err)
		}
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if _, near := nearest(pair[0].Value, []string{wanted}); near {
			return nil, locate(pair[0], "", Unknown("key", pair[0].Value, []string{wanted}))
		}
	}
	return nil, fmt.Errorf("the key %q is missing", wanted)
}

func collectFields(of reflect.Value, into map[string]field) {
	for i := range of.NumField() {
		about := of.Type().Field(i)
		name, options, _ := strings.Cut(about.Tag.Get("yaml"), ",")
		switch {
		case options == "inline":
			collectFields(of.Field(i), into)
		case !about.IsExported() || name == "-":
		case name == "":
			into[strings.ToLower(about.Name)] = field{of.Field(i), about.Tag}
		default:
			into[name] = field{of.Field(i), about.Tag}
		}
	}
}

// checkLimits applies the field's `within` tag.
func (f field) checkLimits() error {
	limits, ok := f.tag.Lookup("within")
	if !ok {
		return nil
	}
	var low, high float64
	if _, err := fmt.Sscanf(limits, "%g,%g", &low, &high); err != nil {
		panic("settings: malformed tag within:" + strconv.Quote(limits))
	}
	numbers := []reflect.Value{f.value}
	if f.value.Kind() == reflect.Struct {
		numbers = []reflect.Value{f.value.FieldByName("Low"), f.value.FieldByName("High")}
	}
	for _, number := range numbers {
		if x := number.Convert(reflect.TypeFor[float64]()).Float(); x < low || x > high {
			return fmt.Errorf("%v is out of range; it must be from %s", number, strings.Replace(limits, ",", " to ", 1))
		}
	}
	return nil
}

func mismatch(node *yaml.Node, wanted string) error {
	found := fmt.Sprintf("%.40q", node.Value)
	switch {
	case node.Kind == yaml.SequenceNode:
		found = "a list"
	case node.Kind == yaml.MappingNode:
		found = "keys with values"
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		found += " in quotes"
	}
	return fmt.Errorf("expected %s, found %s", wanted, found)
}
