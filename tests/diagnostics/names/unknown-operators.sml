fun digit x = x > 0 && x < 10
fun edge x = x < 1 or x > (size 8)
val limit = 10 // the most that fit
fun count (items : list int) = length items
