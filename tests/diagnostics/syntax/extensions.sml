do print "a"
do print "b"
val n = 1_000 + 0b11
val f = fn | 0 => 1 | _ => (print "c"; 2;)
val r = {n, f}
signature S = sig datatype t = T of u withtype u = int end
val v = case #[1] of #[x] => x | _ => 0
val c = _import "abs" : int -> int;
