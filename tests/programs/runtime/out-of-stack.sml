(* test arguments: @MLton max-heap 16m -- *)
(* test status: 1 *)
fun down (n : Int64.int) = if n < 0 then 0w1 else Word.xorb (Word.<< (down (n + 1), 0w1), 0w5)
val () = print (Word.toString (down 0))
