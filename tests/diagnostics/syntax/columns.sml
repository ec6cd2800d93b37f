val a = "\q"
	(* caf� [0m *) val b = ("日本", "\q")
