(* test arguments: @MLton max-heap 16m -- *)
(* test status: 1 *)
fun grow (n, all) = if n = ~1 then all else grow (n + 1, Int.toString n :: all)
val () = app print (grow (valOf (Int.fromString "0"), []))
