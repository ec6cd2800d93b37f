val a = (1 + 2))
val b = [(1, 2], (3, 4)]
val c = {x = 1, y = [a, b}
val d = let val e = 1 e + 1 end
val f = (c, d)
val g = 1 (* one *) more *)
val h = 2;
print "three"
val i = 4
