val quoted = "(*#line 99.1 \"wrong\"*)"
(*#line 12.5 "parser.grm"*)val a = 1 + )
val b = ]
(*#line 0.0 "parser.grm.sml"*)
val c = }
