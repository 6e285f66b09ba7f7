-- A first minute with the product, in a copy of the corpus's kubeflow tree. Prints the server's path.
local user = dofile(vim.fs.dirname(arg[0]) .. '/user.lua')

vim.lsp.enable('kustomize_ls')
local client = user.open('applications/katib/upstream/components/controller/kustomization.yaml')
user.retype('- rbac.yaml', '- rbca.yaml')
assert(user.marked_text(user.wait('the mistake to be marked', user.problem_here)) == 'rbca.yaml')
assert(vim.bo.modified)
user.retype('rbca', 'rbac')
user.wait('the mark to clear', function()
  return not user.problem_here()
end)

user.move_to('controller.yaml')
local hover = user.hover()
for _, text in ipairs({ 'kind: Deployment', 'name: katib-controller', 'katib-controller:v0.' }) do
  user.wait_for_text(hover, text)
end
user.finish(vim.fn.exepath(client.config.cmd[1]))
