(* test flags: --const 'Exn.keepHistory true' *)
fun fail message : int = raise Fail message
fun outer () = 1 + fail "inner"
fun cleanUp f = 1 + f () handle e => (print "cleaning up\n"; raise e)
fun show e = app (fn line => print (line ^ "\n")) (MLton.Exn.history e)
val _ = cleanUp (fn () => 1 + outer ()) handle e => (show e; 0)
val _ = 1 + fail "again" handle e => (show e; 0)
val () = show Div
