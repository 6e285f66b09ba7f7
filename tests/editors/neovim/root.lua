-- Prints the workspace root for a file, or nothing if no server would start.
vim.cmd.edit(vim.fn.fnameescape(arg[1]))
assert(vim.bo.filetype == 'yaml')
vim.lsp.config.kustomize_ls.root_dir(0, function(root)
  io.stdout:write(tostring(root))
end)
