fun demo () =
  let
    val reverseAll = map rev
    val numbers = reverseAll [[1, 2], [3]]
    val letters = reverseAll [["a", "b"]]
  in
    length numbers + length letters
  end

val () = print (Int.toString (demo ()) ^ "\n")
