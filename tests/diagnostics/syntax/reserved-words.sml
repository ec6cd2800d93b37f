fun slice (start, end) = end - start
val token = {type = "id", text = "x"}
fun kind t = #type t
val open = true
val shut = not open
fun handle request = request
val reply = handle 1
