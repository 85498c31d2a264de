package cli

func nameFlags(err error) error { return err }
