fun f x = let val y = x in val z = y z end
fun g x = let structure A = List in A.hd x end
structure B = struct signature S = sig end end
fun h x = (print x; val y = 1; y)
fun k x = let val y = 1; print x in y end
