datatype tree = Leaf | Node of tree * tree

fun height Leaf = 0
  | heigth (Node (l, r)) = 1 + Int.max (height l, height r)

val () = print (Int.toString (height (Node (Leaf, Leaf))) ^ "\n")
